"""The original, less its cues, follows from the rewrite: nothing else is lost."""

from ablate.checks.entailment import Claim, EntailmentCheck
from ablate.checks.piece import Piece, form, is_content
from ablate.checks.revision import without_cues


class EntailsBack(EntailmentCheck):
    success = "the rewrite says all that the original says outside its cues"

    def claim(self, piece: Piece) -> Claim | str:
        lost = [token.text for token in piece.lost if is_content(form(token))]
        if not lost:
            return "no word of content is gone"
        fault = f"it loses what the original says with '{' '.join(lost[:8])}'"
        return Claim(piece.rewrite, without_cues(piece.original, piece.cues), fault)
