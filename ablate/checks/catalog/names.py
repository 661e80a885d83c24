"""Names and numbers are neither lost, changed nor added."""

from collections.abc import Iterator

lazy from spacy.tokens import Token

from ablate.checks.check import PieceCheck
from ablate.checks.piece import FUNCTION, Piece, form
from ablate.cues.finder import protected_spans
from ablate.text.names import named_spans


class Names(PieceCheck):
    success = "names and numbers hold"

    def faults(self, piece: Piece) -> Iterator[str]:
        named = (
            piece.original[start:end]
            for start, end in named_spans(piece.old)
            if not any(cue.start < end and start < cue.end for cue in piece.cues)  # the "Mr." of "Mr. Okafor"
        )
        gone = [name for name in named if not protected_spans(piece.rewrite, [name])]
        yield from (f"'{name}' is a name, a title or a quotation, and must stay" for name in gone)
        # A date may be a cue that the lexicon missed, which is for the models to say.
        lost = [token for token in piece.lost if token.ent_type_ not in ("DATE", "TIME")]
        for changed, others, fault in (
            (lost, piece.new_words, "is lost"),
            (piece.added, piece.old_words, "is not in the original"),
        ):
            present = set(map(form, others))
            for token in changed:
                if (kind := _kind(token)) and form(token) not in present and token.text not in " ".join(gone):
                    yield f"the {kind} '{token.text}' {fault}"


def _kind(token: Token) -> str | None:
    if form(token) in FUNCTION:
        return None
    if (token.like_num and token.pos_ == "NUM") or any(map(str.isdigit, token.text)):
        return "number"
    return "name" if token.is_title and token.pos_ == "PROPN" else None
