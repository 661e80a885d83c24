"""The rewrite follows from the original: it adds and contradicts nothing."""

from ablate.checks.entailment import EntailmentCheck
from ablate.checks.piece import Piece
from ablate.checks.verifier import FAULTS
from ablate.models.protocols import TextRequest


class Entailed(EntailmentCheck):
    success = "the rewrite follows from the original"
    fault = FAULTS["C"]

    def claim(self, piece: Piece) -> TextRequest:
        return TextRequest(piece.premise, piece.rewrite)
