"""One version of the test set."""

from collections.abc import Mapping, Sequence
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
    hints: Mapping[str, str]
    """Words to try in a cue's place."""

    @property
    def is_placebo(self) -> bool:
        return self.checker.profile.keeps_cues

    @property
    def uses_table(self) -> bool:
        """The placebo's table of synonyms stands in where no trusted verifier reads the writer's."""
        return self.uses_rules and self.is_placebo and not (self.writer and self.checker.trusts_verifier)

    @property
    def makes_guesses(self) -> bool:
        """Guesses are for models to confirm. A writer whose verifier is trusted does better without them."""
        if not self.uses_rules or self.is_placebo:
            return False
        return self.checker.has_backup or (self.writer is None and self.checker.trusts_verifier)

    @property
    def confines_writer(self) -> bool:
        """Small checking models miss the faults of free rewording, so only lexicons that need it get it."""
        only_removes = {kind.ablation for kind in self.checker.models.kinds} == {"remove"}
        return only_removes and self.checker.has_backup

    def is_enough(self, solved: Sequence[bool]) -> bool:
        """Given which of an item's sentences have a rewrite. A placebo can leave "It took an hour" alone."""
        return 2 * sum(solved) >= len(solved) if self.is_placebo else all(solved)
