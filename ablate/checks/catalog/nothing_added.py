"""Every new word of content stands for a word that went, or is a cue's plain form."""

from collections.abc import Iterator

from ablate.checks.content import Likeness, StandInCheck, novel, wordings
from ablate.checks.piece import Piece, is_content, runs
from ablate.cues.syntax import lemma


class NothingAdded(StandInCheck):
    success = "nothing is added"

    def wanted(self, piece: Piece) -> Iterator[tuple[Likeness, str]]:
        gone = wordings([t for t in piece.lost if is_content(t) or (t.pos_ == "VERB" and lemma(t) == "have")])
        for cue in piece.removed:
            may_be_reworded = cue.plain or (cue.plain is None and not cue.category.startswith("temporal"))
            if may_be_reworded and cue not in piece.plain_at.values():
                gone += [text.lower() for text in (cue.text, cue.plain) if text]
        new = novel(piece)
        for phrase in runs(new):
            for token in phrase:
                if token in new:
                    # A phrase stands or falls as one only if it is as short as a phrasal verb.
                    these = [token.lower_, phrase.text.lower()] if len(phrase) <= 3 else [token.lower_]
                    yield Likeness(these, gone), f"'{phrase.text}' is not in the original"
