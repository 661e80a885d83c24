"""What the search has tried for each sentence."""

from dataclasses import dataclass, field

from ablate.checks.result import Candidate, CheckResult
from ablate.rewriting.sentences import Sentence

RULES = "rules"


@dataclass(frozen=True)
class Try:
    text: str
    author: str
    disputed: tuple[str, ...] = ()
    checks: tuple[CheckResult, ...] = ()
    reasons: tuple[str, ...] = ()
    """Why it failed; empty for a pass."""


@dataclass(eq=False)
class Side:
    """The tries at one sentence."""

    sentence: Sentence
    protected: tuple[str, ...]
    tries: list[Try] = field(default_factory=list)
    written: list[Try] = field(default_factory=list)
    """What came of each request to the writer."""
    is_exhausted: bool = False
    """The writer gave up, or has nothing new to offer."""
    error: str = ""

    @property
    def passing(self) -> list[Try]:
        untouched = [] if self.sentence.cues else [Try(self.sentence.text, "")]
        return untouched + [attempt for attempt in self.tries if not attempt.reasons]

    def earlier(self, attempt: Try) -> Try | None:
        same = (t for t in self.tries if (t.text, t.disputed) == (attempt.text, attempt.disputed))
        return next(same, None)

    def candidate(self, attempt: Try) -> Candidate:
        return Candidate(self.sentence.text, attempt.text, self.protected, attempt.disputed)


@dataclass(eq=False)
class Search:
    """For one sentence, or for two that must stay in step."""

    sides: list[Side]
    chosen: tuple[Try, ...] | None = None
    out_of_step: CheckResult | None = None

    @property
    def wanting(self) -> list[Side]:
        """The sides for which another try could settle the search."""
        if self.chosen or any(side.error for side in self.sides):
            return []
        sides = [side for side in self.sides if not side.passing] or self.sides
        return [side for side in sides if side.sentence.cues]

    def next_side(self, rounds: int) -> Side | None:
        """The one to ask the writer about. One at a time, since its rewrite often serves the other too."""
        sides = [side for side in self.wanting if len(side.written) < rounds and not side.is_exhausted]
        return min(sides, key=lambda side: len(side.written), default=None)

    def other(self, side: Side) -> Side | None:
        return next((other for other in self.sides if other is not side), None)
