"""One version of the test set."""

from dataclasses import dataclass

from ablate.checks.checker import Checker
from ablate.cues.finder import CueFinder
from ablate.rewrite.llm import LlmWriter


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
