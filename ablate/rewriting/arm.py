"""One version of the test set."""

from collections.abc import Sequence
from dataclasses import dataclass

from ablate.checks.checker import Checker
from ablate.cues.finder import CueFinder
from ablate.rewriting.llm import LlmWriter


@dataclass(frozen=True)
class Arm:
    name: str
    finder: CueFinder
    """Finds the cues that the arm targets."""
    checker: Checker
    uses_rules: bool
    llm: LlmWriter | None
    rounds: int
    """How many tries the LLM has at one sentence."""
    is_placebo: bool = False

    @property
    def removes_by_rule(self) -> bool:
        return self.uses_rules and not self.is_placebo

    def is_enough(self, solved: Sequence[bool]) -> bool:
        """Given which of an item's sentences have a rewrite. A placebo can leave "It took an hour" alone."""
        return 2 * sum(solved) >= len(solved) if self.is_placebo else all(solved)
