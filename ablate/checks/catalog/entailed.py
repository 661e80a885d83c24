"""The rewrite follows from the original: it adds and contradicts nothing."""

from ablate.checks.inference import Claim, InferenceCheck, only_drops_cues, without_cues
from ablate.checks.piece import Piece


class Entailed(InferenceCheck):
    success = "the rewrite follows from the original"

    def claim(self, piece: Piece) -> Claim | None:
        if only_drops_cues(piece):
            return None
        # "Not good" does not follow from "not very good", but what a cue alone said is lost on purpose.
        premises = tuple(dict.fromkeys((piece.original, without_cues(piece))))
        fault = f"'{piece.rewrite}' says something that the original does not"
        return Claim(premises, piece.rewrite, fault, is_loose=bool(piece.hedges))
