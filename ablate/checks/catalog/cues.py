"""No cue that the lexicon knows is left or has come in, and none that is a negation was just cut out."""

from collections.abc import Iterator

from ablate.checks.check import TextCheck
from ablate.checks.piece import NEGATIONS, form
from ablate.checks.revision import Revision


class Cues(TextCheck):
    success = "no cue is left"

    def faults(self, revision: Revision) -> Iterator[str]:
        original = revision.original.casefold()
        for cue in revision.cues_left:
            yield f"the cue '{cue.text}' " + ("is left" if cue.text.casefold() in original else "has come in")
        for piece in revision.pieces:
            for cue, span in piece.cues.items():
                is_gone = len(span) == 1 and span.start not in piece.twins and not (piece.added or piece.lost)
                if is_gone and form(span[0]) in NEGATIONS and cue.text not in piece.rewrite:
                    yield f"without '{cue.text}', it says the opposite"
