"""Names and numbers are neither lost, changed nor added, and one thing does not become several."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from ablate.checks.check import PieceCheck
from ablate.checks.piece import Piece, form, is_content
from ablate.cues.syntax import word_at

if TYPE_CHECKING:
    from spacy.tokens import Token


class Names(PieceCheck):
    success = "names and numbers hold"

    def faults(self, piece: Piece) -> Iterator[str]:
        for changed, others, fault in (
            (piece.lost, piece.new_words, "is lost"),
            (piece.added, piece.old_words, "is not in the original"),
        ):
            present = set(map(form, others))
            for token in changed:
                if (kind := _kind(token)) and form(token) not in present:
                    yield f"the {kind} '{token.text}' {fault}"
        for old, new in piece.kept:
            is_a_series = piece.old[old.i + 1 : old.i + 3].text.lower() in ("after another", "after the")
            meant_many = _says_most(old, new) or (is_a_series and old.left_edge.lower_ == "one")
            counts_differently = {old.tag_, new.tag_} == {"NN", "NNS"} and not meant_many
            if form(old) != form(new) and (counts_differently or (_kind(old) and _kind(new))):
                yield f"'{old.text}' became '{new.text}'"


def _says_most(old: "Token", new: "Token") -> bool:
    """ "Almost every seat" and "most seats" count alike."""
    return word_at(old, -1) == "every" and word_at(new, -1) == "most"


def _kind(token: "Token") -> str | None:
    if not is_content(token):
        return None
    if (token.like_num and form(token) != "one") or any(map(str.isdigit, token.text)):
        return "number"
    if not token.text[0].isupper():
        return None
    # The tagger takes many rare names for common nouns, but those would need an article.
    is_bare_subject = token.tag_ == "NN" and token.dep_.startswith("nsubj")
    opens = token.is_sent_start or token.i == 0 or not token.nbor(-1).text[-1].isalnum()
    return "name" if token.pos_ == "PROPN" or is_bare_subject or not opens else None
