"""The wording really changed, as a placebo's must. The value is the number of words changed."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein

from ablate.checks.check import Check, Measurement, Models
from ablate.checks.piece import Piece, form
from ablate.checks.revision import Revision


class Reworded(Check):
    threshold: float = 1
    success = "the wording changed"

    def measure(self, revisions: Sequence[Revision], models: Models) -> list[Measurement]:
        changed = (sum(map(_words_changed, revision.pieces)) for revision in revisions)
        return [Measurement(n, "too few words changed" if n else "the wording is the same") for n in changed]


def _words_changed(piece: Piece) -> int:
    return Levenshtein.distance([form(t) for t in piece.old_words], [form(t) for t in piece.new_words])
