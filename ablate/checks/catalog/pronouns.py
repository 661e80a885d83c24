"""Whoever a pronoun stood for is still there, and no pronoun brings in somebody new."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from ablate.checks.check import PieceCheck
from ablate.checks.piece import Piece, form
from ablate.checks.vocabulary import PERSONS
from ablate.cues.syntax import SUBJECTS, subject_of, word_at

if TYPE_CHECKING:
    from spacy.tokens import Token

_SPEAKERS = ("i", "you", "we")


class Pronouns(PieceCheck):
    success = "the pronouns hold"

    def faults(self, piece: Piece) -> Iterator[str]:
        before, after = _persons(piece.old_words), _persons(piece.new_words)
        lost = [token for token in piece.lost if _person(token)]
        for token in lost:
            if piece.held_cue(token):
                continue
            place = piece.filling(piece.old[token.i : token.i + 1])
            others = [new for new in place if _person(new) not in (None, _person(token))]
            is_dummy = form(token) == "it" and piece.is_reworded and piece.twin(token.head) is None
            if others and not is_dummy and _person(token) not in _persons(place) and not piece.is_reordered:
                yield f"'{token.text}' became '{others[0].text}'"
            elif not _may_go(token, piece, after):
                yield f"'{token.text}' is lost"
        for token in piece.added:
            person = _person(token)
            if person and person not in before and not _may_come(token, piece, lost):
                yield f"'{token.text}' is not in the original"
        yield from _unbound(piece)


def _unbound(piece: Piece) -> Iterator[str]:
    """In "checked each jar before it left", "it" is each jar. After ", and" it would be one thing."""
    for it, twin in piece.kept:
        clause = it.head
        if form(it) != "it" or clause.dep_ != "advcl" or word_at(twin, -1) != "and":
            continue
        things = (noun for noun in clause.head.children if noun.dep_ in ("dobj", *SUBJECTS))
        each = next((t for noun in things for t in noun.lefts if form(t) in ("each", "every")), None)
        if each is not None and it.i - 1 in piece.cue_at:
            yield f"'it' no longer stands for '{each.text} {each.head.text}'"


def _person(token: "Token") -> str | None:
    return None if token.pos_ in ("NOUN", "PROPN") else PERSONS.get(form(token))


def _persons(tokens: Sequence["Token"]) -> set[str]:
    return {person for token in tokens if (person := _person(token))}


def _may_go(token: "Token", piece: Piece, remaining: set[str]) -> bool:
    person = _person(token)
    if any(_person(new) == person for new in piece.added):  # "he" became "him"
        return True
    verb = piece.twin(token.head)
    if verb is None and (token.head.i in piece.cue_at or piece.is_reworded):
        # It went with the words that held the cue, as in "it took an hour to".
        return person == "it" or person in remaining or token.dep_ in SUBJECTS
    if token.dep_ in SUBJECTS:
        if person in remaining:
            return True
        subject = subject_of(verb) if verb is not None else None
        subjects = [new for new in piece.new_words if new.dep_ in SUBJECTS] if subject is None else [subject]
        return any(_could_mean(token, subject) for subject in subjects)
    # "Before she fed it, Ann washed the dog" may become "Ann washed the dog and fed it", or name it twice.
    named = [new for new in piece.filling(piece.old[token.i : token.i + 1]) if new.pos_ in ("NOUN", "PROPN")]
    return any(_could_mean(token, new) for new in named)


def _could_mean(pronoun: "Token", noun: "Token") -> bool:
    if _person(pronoun) in _SPEAKERS or _person(noun):
        return False
    is_plural = noun.tag_ in ("NNS", "NNPS") or bool(noun.conjuncts)
    return is_plural == (_person(pronoun) == "they") or (not is_plural and noun.tag_ == "NN")


def _may_come(token: "Token", piece: Piece, lost: Sequence["Token"]) -> bool:
    """A clause that had to be rebuilt may need a subject or object: "hot, and he could not eat it"."""
    if _person(token) in _SPEAKERS:
        return token.dep_ in SUBJECTS and bool(piece.hedges) and not lost
    if token.dep_ == "poss":
        return any(old.tag_ == "POS" for old in piece.lost)
    names_again = any(old.pos_ in ("NOUN", "PROPN") for old in piece.lost)
    restates_subject = (
        token.dep_ in SUBJECTS and not lost and any(old.dep_ in SUBJECTS for old, _ in piece.kept)
    )
    return _person(token) == "it" or piece.is_reworded or names_again or restates_subject
