"""Every word of content outside the cues is still there, or a word of like meaning stands for it."""

from collections.abc import Iterator

from ablate.checks.content import Likeness, StandInCheck, missing, wordings
from ablate.checks.piece import Piece, is_content, runs
from ablate.checks.vocabulary import GLUE
from ablate.cues.syntax import lemma
from ablate.text.edits import words


class NothingLost(StandInCheck):
    success = "nothing outside the cues is lost"

    def wanted(self, piece: Piece) -> Iterator[tuple[Likeness, str]]:
        added = [t for t in piece.added if is_content(t) or (t.pos_ == "VERB" and lemma(t) in ("have", "do"))]
        lost = missing(piece)
        for phrase in runs(lost):
            for token in phrase:
                if token in lost:
                    question = Likeness([token.lower_, phrase.text.lower()], wordings(added))
                    yield question, f"'{phrase.text}' is lost"
        for cue, span in piece.removed.items():
            # An adverb may simply go; "enormous" and "dashed" owe their plain form or a word like it.
            owes_word = any(word not in GLUE for word in words(cue.plain or "")) and span.root.pos_ != "ADV"
            is_paid = cue in piece.plain_at.values() or any(piece.twin(token) is not None for token in span)
            place = added if piece.is_reordered else [t for t in piece.filling(span) if t in added]
            if owes_word and not is_paid and not place:
                yield Likeness([cue.text], []), f"'{cue.text}' is lost: put '{cue.plain}' in its place"
