"""Asks an entailment model whether one text follows from another."""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import ClassVar

from ablate.checks.check import Measurement, ModelName, Models, ScoringCheck
from ablate.checks.piece import Piece
from ablate.errors import InputError
from ablate.models.protocols import TextRequest

_REMEDY = "Name an entailment (NLI) model in the check profile."


def entailments(requests: Sequence[TextRequest], name: str, models: Models) -> Iterator[Measurement]:
    """The probability that each request's second text follows from its first."""
    model = models.open(name, "classify", _REMEDY)
    for answer in model.ask("classify", requests, "Checking meaning"):
        if answer.probabilities is None:
            yield Measurement.unanswered(model.name, answer)
        elif "entailment" not in answer.probabilities:
            raise InputError(f"The model {model.name} has no label 'entailment'. {_REMEDY}")
        else:
            yield Measurement(round(answer.probabilities["entailment"], 4), "", readers=(model.name,))


class EntailmentCheck(ScoringCheck):
    """For a profile that wants one model's word alone."""

    model: ModelName
    threshold: float = 0.5
    cost: ClassVar[int] = 2
    fault: ClassVar[str]

    @abstractmethod
    def claim(self, piece: Piece) -> TextRequest:
        """A premise, and what must follow from it."""

    def score(self, pieces: Sequence[Piece], models: Models) -> list[Measurement]:
        found = entailments(list(map(self.claim, pieces)), self.model, models)
        return [replace(each, reason=each.reason or self.fault) for each in found]
