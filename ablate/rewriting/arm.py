"""One version of the test set."""

from collections.abc import Sequence
from dataclasses import dataclass

from ablate.checks.checker import Checker
from ablate.cues.finder import CueFinder
from ablate.rewriting.writer import Writer


@dataclass(frozen=True)
class Arm:
    name: str
    finder: CueFinder
    """Finds the cues that the arm targets."""
    checker: Checker
    uses_rules: bool
    writer: Writer | None
    rounds: int
    """How many tries the writer has at one sentence."""

    @property
    def is_placebo(self) -> bool:
        return self.checker.profile.keeps_cues

    def is_enough(self, solved: Sequence[bool]) -> bool:
        """Given which of an item's sentences have a rewrite. A placebo can leave "It took an hour" alone."""
        return 2 * sum(solved) >= len(solved) if self.is_placebo else all(solved)
