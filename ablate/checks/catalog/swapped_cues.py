"""No cue has come in that the lexicon lacks.

The value is how much nearer a new phrase is to a removed cue than to any plain word that it could stand for.
"""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from ablate.checks.check import Measure, ModelCheck
from ablate.checks.content import Likeness, missing, novel, similarities, wordings
from ablate.checks.piece import Piece, runs
from ablate.checks.revision import Revision
from ablate.models.pool import ModelPool

_UNRELATED = 0.3
"""About the similarity of two common words that have nothing to do with each other."""


class SwappedCues(ModelCheck):
    threshold: float = 0.12
    cost: ClassVar[int] = 1
    success = "no cue was swapped for another"

    def passes(self, value: float) -> bool:
        return value <= self.threshold

    def measure(self, revisions: Sequence[Revision], pool: ModelPool) -> list[Measure]:
        asked = [[q for piece in revision.pieces for q in _questions(piece)] for revision in revisions]
        values = iter(similarities([q for one in asked for pair, _ in one for q in pair], pool, self.model))
        return [
            self.worst([Measure(_lead(next(values), next(values)), fault) for _, fault in one], 0.0)
            for one in asked
        ]


def _lead(to_cue: float | None, to_plain: float | None) -> float | None:
    if to_cue is None or to_plain is None:
        return None
    return round(max(0.0, to_cue - max(to_plain, _UNRELATED)), 4)


def _questions(piece: Piece) -> Iterator[tuple[tuple[Likeness, Likeness], str]]:
    plain = wordings(missing(piece)) + [cue.plain.lower() for cue in piece.removed if cue.plain]
    for phrase in runs(novel(piece)):
        new = [phrase.text.lower()]
        for cue in piece.removed:
            pair = Likeness(new, [cue.text.lower()]), Likeness(new, plain)
            yield pair, f"'{phrase.text}' says the same as the cue '{cue.text}'"
