"""What a check is given, and what it answers."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Candidate:
    """A sentence or a whole text, and a rewrite of it."""

    original: str
    rewrite: str
    protected: tuple[str, ...] = ()
    """This item's own phrases that are no cues and must stay, such as its answer choices."""


@dataclass(frozen=True)
class CheckResult:
    name: str
    value: float | None
    """None where the check could not run, which is not a pass."""
    threshold: float
    passed: bool
    reason: str
    """In words that both a researcher and the rewriter can act on."""
