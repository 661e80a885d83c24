"""What a check is given, and what it answers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Candidate:
    """A sentence or a whole text, and a rewrite of it."""

    original: str
    rewrite: str
    protected: tuple[str, ...] = ()
    """This item's own phrases that are no cues and must stay, such as its answer choices."""
    disputed: tuple[str, ...] = ()
    """Flagged words that the writer holds to be no cues here. The verifier has the last word on them."""

    @property
    def staying(self) -> tuple[str, ...]:
        return (*self.protected, *self.disputed)


@dataclass(frozen=True)
class CheckResult:
    name: str
    value: float | None
    """None where the check was skipped or could not run."""
    threshold: float
    passed: bool
    """Whether the check lets the rewrite through. One that could not run does not."""
    reason: str
    """In words that both a researcher and the writer can act on."""
    skipped: bool = False
    errored: bool = False
    """A request to its model failed, so nothing is known of the rewrite."""
    readers: tuple[str, ...] = ()
    """The models that read the rewrite."""
