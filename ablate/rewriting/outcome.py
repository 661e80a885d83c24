"""What became of one item in one arm: a line of `items.jsonl`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ablate.checks.result import CheckResult
from ablate.cues.cue import Cue

Status = Literal["ablated", "no_cues", "cue_only", "needs_cue", "rejected", "error"]


@dataclass(frozen=True)
class Attempt:
    """One candidate for one sentence."""

    field: str
    original: str
    rewrite: str
    author: str
    """`rules`, a model's name, or `review` for a person's correction."""
    accepted: bool
    reasons: tuple[str, ...] = ()
    readers: tuple[str, ...] = ()
    """The models that read it."""


@dataclass(frozen=True)
class Outcome:
    id: str
    arm: str
    status: Status
    original: Mapping[str, str]
    rewrite: Mapping[str, str] | None = None
    """Field -> text. For a rejected item, its last candidate; None where there was none."""
    cues: Mapping[str, tuple[Cue, ...]] = field(default_factory=dict)
    attempts: tuple[Attempt, ...] = ()
    checks: tuple[CheckResult, ...] = ()
    """For each check, its worst result over the item's fields."""
    reasons: tuple[str, ...] = ()
    """Why the item was rejected, or what the error was."""
    not_cues: tuple[str, ...] = ()
    """Flagged words that the writer and the verifier agree are no cues here, and so stayed."""
    label: str | None = None
    """The rewrite's gold label, where a rater corrected it. A choice is given as it read before."""

    @property
    def kept(self) -> bool:
        return self.status in ("ablated", "cue_only")
