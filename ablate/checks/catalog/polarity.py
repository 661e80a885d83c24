"""No negation is lost, and none comes in but to keep the truth of a cue such as "almost"."""

from collections.abc import Iterator

from ablate.checks.check import PieceCheck
from ablate.checks.piece import NEGATIONS, Piece, form, is_content


class Polarity(PieceCheck):
    is_backup = True
    success = "the negations hold"

    def faults(self, piece: Piece) -> Iterator[str]:
        before = [token for token in piece.old_words if form(token) in NEGATIONS]
        after = [token for token in piece.new_words if form(token) in NEGATIONS]
        # "Not open" may be reworded as "closed", and the cue "out of nowhere" may simply go.
        is_reworded = any(is_content(form(token)) for token in piece.added)
        opening = {span.start for cue, span in piece.cues.items() if cue.needs_words and not is_reworded}
        needed = [token for token in before if token.i not in piece.in_cue or token.i in opening]
        if len(after) < len(needed):
            lost = next((token for token in needed if token.i not in piece.twins), needed[0])
            yield f"the negation in '{lost.text}' is lost"
        elif len(after) > len(before) and not piece.needed_rewording:
            yield "a negation has come in"
