"""The original, less its cues, follows from the rewrite: a stand-in says all that the lost words said."""

from ablate.checks.content import missing
from ablate.checks.inference import Claim, InferenceCheck, without_cues
from ablate.checks.piece import Piece, runs


class EntailsBack(InferenceCheck):
    cost = 3
    success = "all that the original says, but for its cues, follows from the rewrite"

    def claim(self, piece: Piece) -> Claim | None:
        lost = ", ".join(f"'{phrase.text}'" for phrase in runs(missing(piece)))
        if not lost and (piece.is_reworded or not piece.is_reordered):
            return None
        fault = f"the meaning of {lost} is not kept" if lost else "moving words has changed the meaning"
        return Claim((piece.rewrite,), without_cues(piece), fault, is_loose=bool(piece.hedges))
