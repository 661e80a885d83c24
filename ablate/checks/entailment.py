"""Asks an entailment model whether one text follows from another."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from ablate.checks.check import Measurement, ModelCheck, Models
from ablate.checks.piece import Piece
from ablate.errors import InputError
from ablate.models.protocols import TextRequest

_REMEDY = "Name an entailment (NLI) model in the check profile."


@dataclass(frozen=True)
class Claim:
    premise: str
    hypothesis: str
    fault: str


class EntailmentCheck(ModelCheck):
    """The value is the lowest probability of entailment over a text's changed pieces."""

    threshold: float = 0.5
    cost: ClassVar[int] = 2

    @abstractmethod
    def claim(self, piece: Piece) -> Claim | str:
        """What must follow, or why there is nothing to ask."""

    def score(self, pieces: Sequence[Piece], models: Models) -> list[Measurement]:
        claims = [self.claim(piece) for piece in pieces]
        requests = [
            TextRequest(claim.premise, claim.hypothesis) for claim in claims if isinstance(claim, Claim)
        ]
        model = self.open(models, "classify", _REMEDY)
        answers = iter(model.ask("classify", requests, "Checking meaning"))
        scores = []
        for claim in claims:
            if isinstance(claim, str):
                scores.append(Measurement.skip(claim))
            elif (answer := next(answers)).probabilities is None:
                scores.append(Measurement.unanswered(model.name, answer))
            elif "entailment" not in answer.probabilities:
                raise InputError(f"The model {model.name} has no label 'entailment'. {_REMEDY}")
            else:
                scores.append(
                    Measurement(round(answer.probabilities["entailment"], 4), claim.fault, model=model.name)
                )
        return scores
