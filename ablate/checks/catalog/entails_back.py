"""The original, less its cues, follows from the rewrite: nothing else is lost."""

from ablate.checks.entailment import EntailmentCheck
from ablate.checks.piece import Piece
from ablate.checks.revision import without_cues
from ablate.models.protocols import TextRequest


class EntailsBack(EntailmentCheck):
    success = "the rewrite says all that the original says outside its cues"
    fault = "it loses something that the original says outside its cues"

    def claim(self, piece: Piece) -> TextRequest:
        return TextRequest(
            piece.rewrite, without_cues(piece.original, (c for c in piece.cues if not c.keep_meaning))
        )
