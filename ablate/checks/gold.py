"""Whether a gold answer still follows. The verifier judges the edit, and never solves the item."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from ablate.checks.check import Measurement
from ablate.checks.exam import RIGHT, TRUSTED, Examinee, Standing, approval, area_under_curve
from ablate.checks.result import CheckResult
from ablate.models.protocols import Answer, ChoiceRequest, chat
from ablate.prompts import GoldPrompts, GoldQuestion
from ablate.run_info import Marks
from ablate.schema import read_toml

CHECK = "gold_answer"
_HEARD = 0.7
"""The area under the ROC curve that guessing reaches in one exam out of twenty."""
_STRICTNESS = 0.6
"""Where the bar lies, from the exam's mean lost answer (0) to its mean intact one (1)."""


def skipped(why: str) -> CheckResult:
    return CheckResult(CHECK, None, 0, passed=True, reason=f"skipped: {why}", skipped=True)


class GoldVerifier(Examinee[GoldPrompts]):
    subject = " on gold answers"

    def check(self, questions: Sequence[GoldQuestion]) -> list[CheckResult]:
        if self.standing.marks.standing == "ignored":
            return [skipped("the verifier showed too little skill")] * len(questions)
        return [self._result(answer) for answer in self.ask(list(map(self._request, questions)))]

    def exam(self) -> dict[ChoiceRequest, bool]:
        rows = read_toml(Path(__file__).with_name("gold_exam.toml"))["items"]
        holds = [row.pop("holds") for row in rows]
        return dict(zip((self._request(GoldQuestion(**row)) for row in rows), holds, strict=True))

    def grade(self, right: Sequence[float], wrong: Sequence[float]) -> Standing:
        """The level is the bar that keeps an item, and lies between the two kinds of edit."""
        bar = fmean(wrong) + _STRICTNESS * (fmean(right) - fmean(wrong))
        passed, caught = sum(score > bar for score in right), sum(score <= bar for score in wrong)
        as_given = fmean([*(score > 0 for score in right), *(score <= 0 for score in wrong)])
        marks = Marks(self.name, "assisted", passed, len(right), caught, len(wrong))
        if area_under_curve(right, wrong) < _HEARD:
            return Standing(replace(marks, standing="ignored"), bar)
        return Standing(replace(marks, standing="trusted") if as_given >= TRUSTED else marks, bar)

    def _request(self, question: GoldQuestion) -> ChoiceRequest:
        prompts = self._prompts
        examples = [(prompts.fill(example), example.reply) for example in prompts.examples]
        return ChoiceRequest(chat(prompts.instructions, examples, prompts.fill(question)), (RIGHT, "B"))

    def _result(self, answer: Answer) -> CheckResult:
        bar, score = self.standing.level, approval(answer)
        if answer.problem:
            missing = Measurement.unanswered(self.name, answer)
            return CheckResult(CHECK, None, bar, passed=False, reason=missing.reason, errored=missing.errored)
        found = "still follows" if score > bar else "rested on words that were taken out"
        return CheckResult(CHECK, score, bar, score > bar, f"the gold answer {found}", readers=(self.name,))
