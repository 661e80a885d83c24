"""The original, less its cues, follows from the rewrite: nothing else is lost."""

from ablate.checks.catalog.entailed import Entailed
from ablate.checks.piece import Piece
from ablate.checks.revision import without_cues
from ablate.checks.verifier import FAULTS
from ablate.models.protocols import TextRequest


class EntailsBack(Entailed):
    success = "the rewrite says all that the original says outside its cues"
    fault = FAULTS["D"]

    def claim(self, piece: Piece) -> TextRequest:
        removed = (cue for cue in piece.cues if not cue.keep_meaning)
        return TextRequest(piece.rewrite, without_cues(piece.original, removed))
