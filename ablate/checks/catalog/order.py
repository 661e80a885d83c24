"""Two events that a removed cue put in order are told in that order. Small models don't notice this."""

from collections.abc import Iterable, Iterator

lazy from spacy.tokens import Token

from ablate.checks.check import PieceCheck
from ablate.checks.piece import FUNCTION, INTRODUCE_FIRST, INTRODUCE_SECOND, ORDERING, Piece, form


class Order(PieceCheck):
    is_backup = True
    success = "events are told in their order"

    def faults(self, piece: Piece) -> Iterator[str]:
        for link in (piece.old[index] for index in sorted(piece.in_cue)):
            came_first = form(link) in INTRODUCE_FIRST
            if not came_first and form(link) not in INTRODUCE_SECOND:
                continue
            phrase = link.head if link.dep_ == "mark" else link
            inside = {token.i for token in phrase.subtree}
            linked = _told_at(piece, phrase, (piece.old[index] for index in inside))
            main = _told_at(piece, phrase.head, (token for token in link.sent if token.i not in inside))
            if linked is None or main is None:
                continue
            if came_first and any(form(token) in ORDERING and token.i < linked.i for token in piece.added):
                continue  # "left when she had paid"
            first, second = (linked, main) if came_first else (main, linked)
            if first.i > second.i:
                yield f"'{first.text}' came first, so it must be told ahead of '{second.text}'"


def _told_at(piece: Piece, head: Token, event: Iterable[Token]) -> Token | None:
    """The word that shows where the rewrite tells an event. A subject may be shared, so it comes last."""
    kept = [t for t in event if t.i in piece.twins and t.i not in piece.in_cue and form(t) not in FUNCTION]
    nearest = min(kept, key=lambda t: (t.dep_.startswith("nsubj"), abs(t.i - head.i)), default=None)
    return None if nearest is None else piece.twins[nearest.i]
