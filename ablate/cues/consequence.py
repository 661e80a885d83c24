"""Finds what "too", "so" or "such" leads to, without which it can't be removed."""

from typing import TYPE_CHECKING

from ablate.cues.syntax import FINITE_OR_MODAL, NOMINATIVES, SUBJECTS, neighbour, word_at, word_set

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_GOVERN_TO = word_set("close near similar used prone sensitive attached true kind open exposed")


def consequence(span: "Span") -> "Token | None":
    """The word that opens what "too", "so" or "such" leads to: "too hot TO eat", "so hot THAT it melted"."""
    words = {token.lower_ for token in span}
    is_idiom = "too" not in words and not words.isdisjoint(("far", "or", "every"))  # "so far", "or so"
    if words.isdisjoint(("too", "so", "such")) or is_idiom:
        return None
    for token in span.doc[span.end : span.end + 12]:
        if "too" in words:
            if token.tag_ == "TO" or _is_mistagged_infinitive(token, span):
                return token
        elif _opens_result(token, span):
            return token
        is_link = token.pos_ == "SCONJ" or ("too" in words and token.pos_ == "CCONJ")
        ends_phrase = token.tag_ in FINITE_OR_MODAL or (is_link and token.lower_ != "for")
        if (token.text in '.!?;:"--—' and token.text != "-") or (ends_phrase and token.i > span.end):
            break
    return None


def _is_mistagged_infinitive(to: "Token", span: "Span") -> bool:
    """The tagger reads "too short to model" as it does "too close to home"."""
    word = neighbour(to, 1)
    if to.lower_ != "to" or to.i != span.end + 1 or word is None or word.tag_ != "NN":
        return False
    return word_at(to, -1) not in _GOVERN_TO and not word_at(word, 1).isalpha()


def _opens_result(token: "Token", span: "Span") -> bool:
    """As "that" does, or "she" in "He was so loud she left", unlike in "If he is so loud, she goes"."""
    if token.lower_ == "that":
        return token.dep_ == "mark" or word_at(token, 1) in NOMINATIVES
    is_subject = token.dep_ in SUBJECTS and token.pos_ in ("PRON", "PROPN") and token.head.i > token.i
    if token.tag_ in ("DT", "PRP$") and token.i == span.end + 1 and not token.ent_type_:
        is_subject = any(
            word.tag_ in (*FINITE_OR_MODAL, "VBN") for word in token.doc[token.i + 2 : token.i + 4]
        )
    if not is_subject or token.i > span.end + 2:
        return False
    verb = next((word for word in span.root.ancestors if word.pos_ in ("VERB", "AUX")), span.root)
    is_subordinate = any(word.pos_ == "SCONJ" for word in verb.lefts)
    return not is_subordinate and word_at(token, -1) not in ("and", "but", "when", "so")
