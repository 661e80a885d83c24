"""The LLM that reads each rewrite, and how far it has shown that it can be trusted."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from statistics import fmean

from ablate.cues.lexicon import CueKind, load_lexicon
from ablate.errors import RunStopped
from ablate.models.model import Model
from ablate.models.protocols import Answer, ChoiceRequest, Message
from ablate.prompts import VerifyPrompts
from ablate.run_info import Marks
from ablate.schema import read_toml

RIGHT = "A"
FAULTS = {
    "B": "it is not natural, grammatical English",
    "C": "it says something that the original does not support",
    "D": "it loses something that the original says outside its cues",
    "E": "it changes a word that was no cue there, or gives a plain word in the wrong sense",
    "F": "it still holds a cue, or has swapped one for another",
}
_TRUSTED = 0.9
"""The share of the exam that a verifier must get right to decide alone."""
_HEARD = 0.7
"""The area under the ROC curve below which a verifier's answers are taken for noise."""
_RIGHT_ONES_REFUSED = 0.1


@dataclass(frozen=True)
class Question:
    original: str
    rewrite: str
    cues: tuple[str, ...] = ()


@dataclass(frozen=True)
class Standing:
    marks: Marks
    bar: float = 0.5
    """The probability of "it is right" at which this verifier's answer counts as a pass."""

    def confidence(self, probability: float) -> float:
        """Shifts the log-odds so that the bar lies at 0.5. Small models lean far to yes or to no."""
        return probability * (1 - self.bar) / (probability * (1 - self.bar) + (1 - probability) * self.bar)


class Verifier:
    def __init__(self, model: Model, prompts: VerifyPrompts) -> None:
        model.require("choose", "Give --verifier a language model.")
        self.model, self.name = model, model.name
        self.ask: Callable[[Sequence[ChoiceRequest]], list[Answer]] = partial(
            model.ask, "choose", doing=f"Verifying with {model.name}"
        )
        self._prompts = prompts

    def read(self, questions: Sequence[Question], kinds: Sequence[CueKind]) -> list[Answer]:
        return self.ask(self.requests(questions, kinds))

    def requests(self, questions: Sequence[Question], kinds: Sequence[CueKind]) -> list[ChoiceRequest]:
        """With no kinds of cue, the rewrites are a placebo's."""
        prompts = self._prompts
        aims = [(kind.description, kind.ablation) for kind in kinds]
        task = [prompts.instructions, prompts.brief(aims)] if kinds else [prompts.placebo]
        opening = [Message("system", "\n\n".join([*task, prompts.options]))]
        for example in prompts.examples:
            if example.ablation in ({kind.ablation for kind in kinds} or {"reword"}):
                shown = prompts.fill(example.original, example.rewrite)
                opening += [Message("user", shown), Message("assistant", example.reply)]
        lists_cues = not all(kind.description for kind in kinds)
        turns = (prompts.fill(q.original, q.rewrite, q.cues if lists_cues else ()) for q in questions)
        return [ChoiceRequest((*opening, Message("user", turn)), (RIGHT, *FAULTS)) for turn in turns]

    @property
    def marks(self) -> Marks | None:
        """None until a rewrite has needed the verifier."""
        return self.standing.marks if "standing" in vars(self) else None

    @cached_property
    def exam(self) -> dict[ChoiceRequest, bool]:
        """Bundled rewrites, and whether each is right."""
        rows = read_toml(Path(__file__).with_name("exam.toml"))["rewrites"]
        lexicon = load_lexicon(["default"])
        questions = [Question(row["original"], row["rewrite"]) for row in rows]
        requests = self.requests(questions, lexicon.kinds(lexicon.categories))
        return {request: "fault" not in row for request, row in zip(requests, rows, strict=True)}

    @cached_property
    def standing(self) -> Standing:
        answers = self.ask(list(self.exam))
        if failed := next((answer for answer in answers if answer.problem == "error"), None):
            raise RunStopped(
                f"The verifier {self.name} could not be tested: {failed.text.rstrip('.')}. "
                "Run the same command again, or name another model with --verifier."
            )
        scores = [(answer.probabilities or {}).get(RIGHT, 0.0) for answer in answers]
        right, wrong = (
            sorted(score for score, label in zip(scores, self.exam.values(), strict=True) if label == wanted)
            for wanted in (True, False)
        )
        return _grade(self.name, right, wrong)


def _grade(name: str, right: Sequence[float], wrong: Sequence[float]) -> Standing:
    """From the scores, in rising order, that the exam's right and wrong rewrites got."""
    passed, refused = sum(score >= 0.5 for score in right), sum(score < 0.5 for score in wrong)
    if passed + refused >= _TRUSTED * (len(right) + len(wrong)):
        return Standing(Marks(name, "trusted", passed, len(right), refused, len(wrong)))
    area = fmean((r > w) + (r == w) / 2 for r in right for w in wrong)
    bar = right[math.floor(_RIGHT_ONES_REFUSED * len(right))]
    if area < _HEARD or bar == 0:
        return Standing(Marks(name, "ignored", passed, len(right), refused, len(wrong)))
    bar = 0.5 if bar == 1 else bar  # an answer read from text is 0 or 1
    passed, refused = sum(score >= bar for score in right), sum(score < bar for score in wrong)
    return Standing(Marks(name, "assisted", passed, len(right), refused, len(wrong)), bar)
