"""The LLM that reads each rewrite, and how far it has shown that it can be trusted."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from statistics import fmean, median
from typing import Literal

from ablate.checks.piece import Piece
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
_HEARD = 0.6
"""The area under the ROC curve below which a verifier's answers are taken for noise."""


@dataclass(frozen=True)
class Question:
    original: str
    rewrite: str
    cues: tuple[str, ...] = ()

    @classmethod
    def of(cls, piece: Piece) -> Question:
        return cls(piece.original, piece.rewrite, tuple(cue.text for cue in piece.cues))


@dataclass(frozen=True)
class Standing:
    marks: Marks
    usual_log_odds: float = 0
    """Those that it gives a right rewrite. Small models lean to yes or no, so doubt counts from here."""


def likeliest_fault(probabilities: Mapping[str, float]) -> str:
    return FAULTS[max(FAULTS, key=probabilities.__getitem__)]


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))


def area_under_curve(right: Sequence[float], wrong: Sequence[float]) -> float:
    """How often a right example scores above a wrong one."""
    return fmean((one > other) + (one == other) / 2 for one in right for other in wrong)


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
    def is_trusted(self) -> bool:
        return self.standing.marks.standing == "trusted"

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
        scores = [log_odds((answer.probabilities or {}).get(RIGHT, 0.0)) for answer in answers]
        right, wrong = (
            [score for score, label in zip(scores, self.exam.values(), strict=True) if label == wanted]
            for wanted in (True, False)
        )
        return _grade(self.name, right, wrong)


def _grade(name: str, right: Sequence[float], wrong: Sequence[float]) -> Standing:
    """From the log-odds that the exam's right and wrong rewrites got."""

    def marks(standing: Literal["trusted", "assisted", "ignored"], bar: float) -> Marks:
        passed, refused = sum(score >= bar for score in right), sum(score < bar for score in wrong)
        return Marks(name, standing, passed, len(right), refused, len(wrong))

    as_given = marks("trusted", 0)
    if as_given.right_passed + as_given.wrong_refused >= _TRUSTED * (len(right) + len(wrong)):
        return Standing(as_given)
    if area_under_curve(right, wrong) < _HEARD:
        return Standing(marks("ignored", 0))
    return Standing(marks("assisted", (fmean(right) + fmean(wrong)) / 2), median(right))
