"""The rewrite follows from the original: it adds and contradicts nothing."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from ablate.checks.check import Measurement, Models, ScoringCheck
from ablate.checks.piece import Piece
from ablate.checks.verifier import FAULTS
from ablate.errors import InputError
from ablate.models.protocols import TextRequest
from ablate.models.settings import ModelName

_REMEDY = "Name an entailment (NLI) model in the check profile."


class Entailed(ScoringCheck):
    """For a profile that wants one model's word alone."""

    model: ModelName
    threshold: float = 0.5
    cost = 2
    success = "the rewrite follows from the original"
    fault: ClassVar[str] = FAULTS["C"]

    def claim(self, piece: Piece) -> TextRequest:
        """A premise, and what must follow from it."""
        return TextRequest(piece.premise, piece.rewrite)

    def score(self, pieces: Sequence[Piece], models: Models) -> Iterator[Measurement]:
        """The probability that each piece's claim holds."""
        model = models.open(self.model, "classify", _REMEDY)
        for answer in model.ask("classify", list(map(self.claim, pieces)), "Checking meaning"):
            if (shares := answer.probabilities) is None:
                yield Measurement.unanswered(model.name, answer)
            elif "entailment" not in shares:
                raise InputError(f"The model {model.name} has no label 'entailment'. {_REMEDY}")
            else:
                yield Measurement(round(shares["entailment"], 4), self.fault, readers=(model.name,))
