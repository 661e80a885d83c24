"""No new error of grammar where words went or came. Errors that the original had don't count."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

from ablate.checks.check import PieceCheck
from ablate.checks.piece import Piece, form, is_word
from ablate.checks.vocabulary import ARTICLES
from ablate.cues.syntax import (
    AUXILIARIES,
    FINITE_OR_MODAL,
    SUBJECTS,
    child,
    is_lone_gerund,
    lemma,
    neighbour,
    word_at,
    word_set,
)
from ablate.text.inflect import inflect, takes_an

if TYPE_CHECKING:
    from spacy.tokens import Token

_STOPS = frozenset(",.;:!?)")
_PREPOSITIONS = word_set("at by for from in of on to with")
_SINGULAR_VERBS, _PLURAL_VERBS = word_set("is was has does"), word_set("are were have do")


class Grammar(PieceCheck):
    success = "there is no new error of grammar"

    def faults(self, piece: Piece) -> Iterator[str]:
        old, new = ([token for token in doc if not token.is_space] for doc in (piece.old, piece.new))
        if not old or not new:
            return
        known = {(first.lower_, second.lower_) for first, second in pairwise(old)}
        for first, second in pairwise(new):
            if (first.lower_, second.lower_) not in known and _clashes(first, second, piece):
                yield f"'{piece.new[first.i : second.i + 1].text}' is not good English"
        yield from _edges(old, new, piece)
        yield from _missing_glue(piece)
        yield from _verbs(piece)


def _reading(token: "Token", piece: Piece) -> "Token":
    """The same word in the original if it is there, since the parser bends broken text into shape."""
    source = piece.source(token)
    return source if source is not None and form(source) == form(token) else token


def _clashes(first: "Token", second: "Token", piece: Piece) -> bool:
    left, right = _reading(first, piece), _reading(second, piece)
    ends = second.text in _STOPS or right.pos_ == "CCONJ"
    if first.text in ",;:(" and second.text in _STOPS:
        return True
    if first.text in ".!?" and second.text in ",;":
        return True
    if first.text == "," and second.lower_ in ("and", "but") and word_at(first, -1) in ("and", "but"):
        return True
    if first.lower_ == second.lower_ and first.is_alpha:
        return first.lower_ not in ("had", "that", "her")
    if left.pos_ == "DET" and _is_wrong_article(first, second):
        return True
    if first.text in ARTICLES or (first.lower_ in ARTICLES and left.pos_ == "DET") or left.tag_ == "PRP$":
        opens_phrase = second.lower_ in (*ARTICLES, "about") or right.tag_ in (
            "PRP",
            "PRP$",
            "TO",
            "IN",
            "MD",
        )
        is_noun = second.lower_ == "must" and first.lower_ == "a"  # "a must-see"
        return (ends or opens_phrase or right.pos_ == "AUX") and first.lower_ != "her" and not is_noun
    if first.lower_ == "as" and piece.source(first) is None and is_lone_gerund(second):
        return word_at(right, -1) == "while"
    if (source := piece.source(first)) is not None and piece.is_particle(source):
        return False
    if first.lower_ in _PREPOSITIONS and ends and _is_stranded(first, piece):
        return True
    if left.pos_ == "CCONJ" or left.dep_ == "mark":
        return (second.text in ".!?;" and first.lower_ not in ("though", "so")) or right.pos_ == "CCONJ"
    if (
        left.dep_ in ("prep", "agent")
        and (held := child(left, "pobj", "pcomp")) is not None
        and held.i > left.i
    ):
        is_bare = ends or right.dep_ == "mark" or right.tag_ in ("TO", "MD")
        return is_bare or (right.dep_ == "prep" and piece.twin(held) is None)
    return left.tag_ == "TO" and (ends or second.tag_ in ("VBD", "VBZ"))


def _is_wrong_article(article: "Token", word: "Token") -> bool:
    """Figures and initials are let be, since their spelling does not give their sound."""
    if article.lower_ not in ("a", "an") or not word.is_alpha or word.text[:2].isupper():
        return False
    return (article.lower_ == "an") != takes_an(word.lower_)


def _is_stranded(preposition: "Token", piece: Piece) -> bool:
    """Whether it was part of a cue, or the word after it is lost."""
    source = piece.source(preposition)
    if source is None:
        return any(form(token) == form(preposition) for span in piece.removed.values() for token in span)
    return source.dep_ == "prep" and any(token.i == source.i + 1 for token in piece.lost)


def _edges(old: list["Token"], new: list["Token"], piece: Piece) -> Iterator[str]:
    if new[0].text in _STOPS and old[0].text not in _STOPS:
        yield f"it begins with '{new[0].text}'"
    if new[0].text.islower() and old[0].text[0].isupper():
        yield f"'{new[0].text}' needs a capital"
    for opening, closing in ("()", "“”", '""'):
        old_gap, new_gap = (
            text.count(opening) % 2 if opening == closing else text.count(opening) - text.count(closing)
            for text in (piece.original, piece.rewrite)
        )
        if new_gap != old_gap:
            yield f"{opening} and {closing} no longer pair up"
    dangles = _reading(new[-1], piece).dep_ in ("det", "cc", "mark", "poss", "prep") or new[-1].text == ","
    if dangles and new[-1].lower_ != old[-1].lower_:
        yield f"it breaks off at '{new[-1].text}'"
    elif old[-1].text in ".!?" and is_word(new[-1]):
        yield f"the closing '{old[-1].text}' is missing"


def _missing_glue(piece: Piece) -> Iterator[str]:
    """A small word that went with nothing in its place, though the words that it joined stayed."""
    if piece.is_reordered:
        return
    for token in piece.lost:
        if token.dep_ == "prep" and form(token.head) not in ("all", "both", "half", "off", "outside"):
            joined = [token.head, child(token, "pobj", "pcomp")]
        elif token.dep_ == "cc":
            joined = [token.head, next((t for t in token.head.conjuncts if t.i > token.i), None)]
        elif token.tag_ == "TO":
            joined = [token.head.head, token.head]
        elif token.tag_ == "POS" and token.head.head.i in piece.cue_at:  # "Kim's first day"
            continue
        elif form(token) in ARTICLES or token.tag_ == "POS" or token.dep_ == "auxpass":
            joined = [token.head] if token.head.tag_ != "NNS" else [None]
        else:
            continue
        twins = [twin for word in joined if word is not None and (twin := piece.twin(word)) is not None]
        if len(twins) < len(joined) or piece.filling(piece.old[token.i : token.i + 1]):
            continue
        last = twins[-1]
        is_split = token.dep_ == "cc" and any(t.text in ".;" for t in piece.new[twins[0].i : last.i])
        if not is_split and not (token.dep_ == "det" and child(last, "det", "poss", "nummod") is not None):
            yield f"'{token.text}' is missing near '{last.text}'"


def _is_finite(verb: "Token") -> bool:
    # Most past forms look like participles, and the tagger confuses the two.
    is_past_like = verb.tag_ == "VBN" and not verb.lower_.endswith(("en", "ne", "wn"))
    return (
        verb.tag_ in FINITE_OR_MODAL
        or is_past_like
        or any(t.tag_ in FINITE_OR_MODAL for t in verb.children if t.dep_ in AUXILIARIES)
    )


def _verbs(piece: Piece) -> Iterator[str]:
    for old, new in piece.kept:
        if old.dep_ not in SUBJECTS or form(old) != form(new) or not _is_finite(old.head):
            continue
        verbs = [old.head, *(token for token in old.head.children if token.dep_ in AUXILIARIES)]
        if all((twin := piece.twin(verb)) is not None and form(twin) == form(verb) for verb in verbs):
            continue
        following = [_reading(token, piece) for token in piece.new[new.i + 1 : new.sent.end]]
        has_verb = (
            _is_finite(new.head)
            if new.dep_ in SUBJECTS
            else any(t.tag_ in FINITE_OR_MODAL for t in following)
        )
        is_in_phrase = word_at(new, -1) == "without" and word_at(new, 1).endswith("ing")
        if not (has_verb or is_in_phrase) and new.dep_ not in ("dobj", "pobj", "attr", "poss", "dative"):
            yield f"'{new.text}' is left without a verb"
    for token in piece.new_words:
        if piece.source(token) is None:
            yield from _new_verb_errors(token, piece)


def _new_verb_errors(token: "Token", piece: Piece) -> Iterator[str]:
    before, after = neighbour(token, -1), neighbour(token, 1)
    if form(token) == "not" and after is not None and before is not None:
        verb = _reading(after, piece)
        is_inflected = verb.tag_ in ("VBD", "VBZ", "VBN") and inflect(form(verb), verb.tag_) != form(verb)
        has_auxiliary = any(
            t.pos_ == "AUX" or lemma(t) == "do" for t in piece.new[max(0, token.i - 4) : token.i]
        )
        if word_at(before, -1) in ("anyone", "anybody", "anything"):
            yield f"'{piece.new[before.i - 1 : token.i + 1].text}' is not good English"
        elif (lemma(before) == "do" and is_inflected) or (verb.tag_ in FINITE_OR_MODAL and not has_auxiliary):
            yield f"'{piece.new[before.i : after.i + 1].text}' is not good English"
    elif before is not None and before.dep_ in SUBJECTS and not before.conjuncts:
        is_singular = form(before) in ("he", "she", "it") or before.tag_ in ("NNP", "NN")
        is_plural = form(before) in ("we", "they", "you") or before.tag_ == "NNS"
        is_wrong = (is_singular and form(token) in _PLURAL_VERBS) or (
            is_plural and form(token) in _SINGULAR_VERBS
        )
        if is_wrong and token.tag_ in FINITE_OR_MODAL:
            yield f"'{before.text} {token.text}' does not agree"
