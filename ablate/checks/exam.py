"""A model's name says nothing of its skill, so it is first asked about bundled edits with known labels."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

from ablate.errors import RunStopped
from ablate.models.model import Model
from ablate.models.protocols import Answer, ChoiceRequest
from ablate.run_info import Marks

RIGHT = "A"
TRUSTED = 0.9
"""The share of its exam that a verifier must get right as it answers, with no bar, to be trusted."""


@dataclass(frozen=True)
class Standing:
    marks: Marks
    level: float = 0
    """The log-odds that its answers are held against, since small models lean to yes or no."""


class Examinee[Prompts = Any](ABC):
    subject = ""

    def __init__(self, model: Model, prompts: Prompts) -> None:
        model.require("choose", "Give --verifier a language model.")
        self.model, self.name, self._prompts = model, model.name, prompts

    @abstractmethod
    def exam(self) -> dict[ChoiceRequest, bool]:
        """A request about each bundled edit, and whether that edit should pass."""

    @abstractmethod
    def grade(self, right: Sequence[float], wrong: Sequence[float]) -> Standing:
        """From the log-odds that it gave the edits that should pass, and the others."""

    def ask(self, requests: Sequence[ChoiceRequest]) -> list[Answer]:
        return self.model.ask("choose", requests, f"Verifying with {self.name}")

    @cached_property
    def standing(self) -> Standing:
        exam = self.exam()
        scores: dict[bool, list[float]] = {True: [], False: []}
        for is_right, answer in zip(exam.values(), self.ask(list(exam)), strict=True):
            if answer.problem == "error":
                raise RunStopped(
                    f"The verifier {self.name} could not be tested{self.subject}: {answer.text.rstrip('.')}. "
                    "Run the same command again, or name another model with --verifier."
                )
            scores[is_right].append(approval(answer))
        return self.grade(scores[True], scores[False])

    @property
    def marks(self) -> Marks | None:
        """None until something has needed the verifier."""
        return self.standing.marks if "standing" in vars(self) else None


def approval(answer: Answer) -> float:
    """The log-odds of the answer that lets an edit pass."""
    return log_odds((answer.probabilities or {}).get(RIGHT, 0.0))


def log_odds(probability: float) -> float:
    bounded = min(max(probability, 1e-4), 1 - 1e-4)
    return math.log(bounded / (1 - bounded))


def area_under_curve(right: Sequence[float], wrong: Sequence[float]) -> float:
    """How often a right example scores above a wrong one."""
    return fmean((one > other) + (one == other) / 2 for one in right for other in wrong)
