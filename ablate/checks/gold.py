"""Whether a gold answer still follows. The verifier judges the edit, and never solves the item."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from statistics import fmean

from ablate.checks.check import Measurement
from ablate.checks.result import CheckResult
from ablate.checks.verifier import RIGHT, Verifier, area_under_curve, log_odds
from ablate.errors import RunStopped
from ablate.models.protocols import Answer, ChoiceRequest, Message
from ablate.prompts import GoldPrompts
from ablate.run_info import Marks
from ablate.schema import read_toml

CHECK = "gold_answer"
_TRUSTED = 0.9
"""The share of the exam that a verifier must get right as it answers, with no bar, to be trusted."""
_HEARD = 0.7
"""The area under the ROC curve that guessing reaches in one exam out of twenty."""
_STRICTNESS = 0.6
"""Where the bar lies, from the exam's mean lost answer (0) to its mean intact one (1)."""


@dataclass(frozen=True)
class GoldQuestion:
    original: str
    rewrite: str
    choices: Sequence[str]
    answer: str


@dataclass(frozen=True)
class Calibration:
    marks: Marks
    bar: float = 0
    """The least log-odds of "it still follows" that keep an item."""


def skipped(why: str) -> CheckResult:
    return CheckResult(CHECK, None, 0, passed=True, reason=f"skipped: {why}", skipped=True)


class GoldVerifier:
    def __init__(self, verifier: Verifier, prompts: GoldPrompts) -> None:
        self._verifier, self._prompts = verifier, prompts

    def check(self, questions: Sequence[GoldQuestion]) -> list[CheckResult]:
        if self.calibration.marks.standing == "ignored":
            return [skipped("the verifier showed too little skill")] * len(questions)
        return [self._result(answer) for answer in self._verifier.ask(list(map(self._request, questions)))]

    @property
    def marks(self) -> Marks | None:
        """None until an item has needed the verifier."""
        return self.calibration.marks if "calibration" in vars(self) else None

    @cached_property
    def exam(self) -> dict[ChoiceRequest, bool]:
        """Bundled edits, and whether each one's answer holds."""
        rows = read_toml(Path(__file__).with_name("gold_exam.toml"))["items"]
        holds = [row.pop("holds") for row in rows]
        return dict(zip((self._request(GoldQuestion(**row)) for row in rows), holds, strict=True))

    @cached_property
    def calibration(self) -> Calibration:
        answers = self._verifier.ask(list(self.exam))
        if failed := next((answer for answer in answers if answer.problem == "error"), None):
            raise RunStopped(
                f"The verifier {self._verifier.name} could not be tested on gold answers: "
                f"{failed.text.rstrip('.')}. Run the same command again, or name another with --verifier."
            )
        scored = list(zip(map(_score, answers), self.exam.values(), strict=True))
        return _calibrate(
            self._verifier.name, [s for s, holds in scored if holds], [s for s, holds in scored if not holds]
        )

    def _request(self, question: GoldQuestion) -> ChoiceRequest:
        prompts = self._prompts
        turns = [Message("system", prompts.instructions)]
        for example in prompts.examples:
            shown = prompts.fill(example.original, example.rewrite, example.choices, example.answer)
            turns += [Message("user", shown), Message("assistant", example.reply)]
        return ChoiceRequest((*turns, Message("user", prompts.fill(**vars(question)))), (RIGHT, "B"))

    def _result(self, answer: Answer) -> CheckResult:
        name, bar = self._verifier.name, self.calibration.bar
        if answer.problem:
            missing = Measurement.unanswered(name, answer)
            return CheckResult(CHECK, None, bar, passed=False, reason=missing.reason, errored=missing.errored)
        holds = _score(answer) > bar
        found = "still follows" if holds else "rested on words that were taken out"
        return CheckResult(CHECK, _score(answer), bar, holds, f"the gold answer {found}", readers=(name,))


def _score(answer: Answer) -> float:
    return log_odds((answer.probabilities or {}).get(RIGHT, 0.0))


def _calibrate(name: str, intact: Sequence[float], lost: Sequence[float]) -> Calibration:
    """Small models lean far to yes or no, so the bar is set between the two kinds of edit."""
    bar = fmean(lost) + _STRICTNESS * (fmean(intact) - fmean(lost))
    passed, caught = sum(score > bar for score in intact), sum(score <= bar for score in lost)
    as_given = fmean([*(score > 0 for score in intact), *(score <= 0 for score in lost)])
    area = area_under_curve(intact, lost)
    marks = Marks(
        name, "trusted" if as_given >= _TRUSTED else "assisted", passed, len(intact), caught, len(lost)
    )
    return Calibration(marks if area >= _HEARD else replace(marks, standing="ignored"), bar)
