"""The rewrite follows from the original: it adds and contradicts nothing."""

from ablate.checks.entailment import Claim, EntailmentCheck
from ablate.checks.piece import Piece


class Entailed(EntailmentCheck):
    success = "the rewrite follows from the original"

    def claim(self, piece: Piece) -> Claim:
        return Claim(piece.original, piece.rewrite, "it says something that the original does not support")
