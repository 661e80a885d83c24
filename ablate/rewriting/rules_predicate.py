"""Rewords clauses whose predicate is a time cue. Each rule gives its edits, or None where it isn't sure."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ablate.cues.syntax import (
    FINITE_OR_MODAL,
    child,
    is_negated,
    lemma,
    neighbour,
    subject_of,
    word_at,
    word_set,
)
from ablate.rewriting.rules_clause import conjugate, end_of, is_plural
from ablate.rewriting.rules_nouns import EVENTS, HAD, VENUES, names_a_time
from ablate.rewriting.rules_repair import in_case_of, with_article
from ablate.text.edits import Edit

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_TIMING = word_set("lasted took delayed by for only just also")
_OF_TIME = word_set("long short brief lengthy late slow quick fast hurry rush overdue delayed slowed")
_ATTENDED = word_set(
    "work school class practice meeting appointment interview party dinner lunch church wedding"
)
_ANOTHER_CLAUSE = re.compile(r", (?:and|but) | and (?:I|he|she|we|they|everyone|the) ")
_FIRST_TIME = re.compile(
    r"It was (?:the|(?P<owner>my|his|her|our|their)|(?P<name>[A-Z]\w+)['’]s) "
    r"(?P<first>(?:very )?first (?:day|time))"
)
_OWNERS = {"my": "I", "your": "you", "his": "he", "her": "she", "our": "we", "their": "they"}


@dataclass(frozen=True)
class _Clause:
    """A subject, from `first` up to `opening`, and from there a predicate that says nothing but time."""

    first: "Token"
    subject: "Token"
    opening: "Token"
    verb: "Token"
    last: "Token"

    @property
    def next_word(self) -> str:
        return word_at(self.last, 1)


def _clause(cue: "Span") -> _Clause | None:
    if not names_a_time(cue) and _OF_TIME.isdisjoint(token.lower_ for token in cue):
        return None
    verb = cue[0]
    while verb.i and verb.nbor(-1).lower_ in _TIMING and verb.lower_ not in ("lasted", "took"):
        verb = verb.nbor(-1)
    if word_at(verb, -1) in ("was", "were", "is", "are"):
        verb = verb.nbor(-1)
    elif verb.lower_ not in ("lasted", "took", "slowed"):
        return None
    head = verb.head if verb.dep_ in ("aux", "auxpass") else verb
    subject = subject_of(head)
    opening = verb.nbor(-1) if word_at(verb, -1) in ("only", "just") else verb
    if subject is None or subject.right_edge.i + 1 != opening.i or is_negated(cue.root):
        return None
    return _Clause(subject.left_edge, subject, opening, verb, cue[-1])


def without_predicate(text: str, cue: "Span") -> list[Edit] | None:
    """The play was long, but it was good -> The play was good"""
    clause = _clause(cue)
    link = neighbour(cue[-1], 2 if word_at(cue[-1], 1) == "," else 1)
    if clause is None or link is None or link.lower_ not in ("and", "but"):
        return None
    verb = neighbour(link, 1)
    if clause.subject.lower_ == "it" and clause.verb.lower_ == "took" and link.lower_ == "but":
        return _without_first_clause(text, clause.first, link)
    if verb is not None and verb.lower_ == ("they" if is_plural(clause.subject) else "it"):
        verb = neighbour(verb, 1) if clause.subject.pos_ == "NOUN" and link.lower_ == "but" else None
    if verb is None or verb.tag_ not in FINITE_OR_MODAL:
        return None
    return [Edit(clause.opening.idx, verb.idx, "")]


def time_passed(text: str, cue: "Span") -> list[Edit] | None:
    """Hours passed, and nobody came -> Nobody came"""
    passed = re.compile(r" (?:passed|went by|passed by),? (?=and |but )").match(text, cue.end_char)
    link = None if passed is None else cue.doc.char_span(passed.end(), passed.end() + len("and"))
    if link is None or cue.start or not names_a_time(cue):
        return None
    return _without_first_clause(text, cue[0], link[0])


def _without_first_clause(text: str, first: "Token", link: "Token") -> list[Edit] | None:
    following = neighbour(link, 1)
    if following is None or first.i or following.pos_ not in ("PRON", "PROPN", "DET", "NOUN"):
        return None
    return [Edit(first.idx, end_of(following), in_case_of(first.text[0], following.text))]


def on_the_way(text: str, cue: "Span") -> list[Edit] | None:
    """was late for work -> was going to work"""
    link = neighbour(cue[-1], 1)
    if link is None or link.lower_ not in ("for", "to") or word_at(cue[0], -1) not in ("was", "were"):
        return None
    goal = child(link, "pobj")
    if goal is None or goal.lower_ not in _ATTENDED or is_negated(cue.root):
        return None
    return [Edit(cue.start_char, end_of(link), "going to")]


def for_the_first_time(text: str, cue: "Span") -> list[Edit] | None:
    """It was Kim's first time on a boat -> Kim was on a boat; It was the first day of camp -> Camp began"""
    found = _FIRST_TIME.match(text)
    if found is None or not found.start("first") < cue.end_char <= found.end():
        return None
    following = neighbour(cue[-1], 1)
    if following is None:
        return None
    owner = found["name"] or _OWNERS.get((found["owner"] or "").lower())
    event = child(following, "pobj") if following.lower_ == "of" else None
    if owner is None:
        if event is None or lemma(event) not in EVENTS or word_at(event, 1) not in (".", ",", "and", "!"):
            return None
        return [
            Edit(0, end_of(event), in_case_of("A", text[following.nbor().idx : end_of(event)]) + " began")
        ]
    was = in_case_of("A", owner) + (" were" if owner in ("we", "they", "you") else " was")
    if event is not None and lemma(event) in EVENTS:
        return [Edit(0, end_of(following), f"{was} {EVENTS[lemma(event)]}")]
    fits = following.lower_ in ("on", "in", "at") or following.tag_ == "VBG"
    return [Edit(0, cue.end_char, was)] if fits and following.lower_ not in ("being", "having") else None


def first_time_that(text: str, cue: "Span") -> list[Edit] | None:
    """It was the first time that Kim had flown -> Kim flew"""
    found = re.match(r"(?:It|This|That) was the (?:very )?first time (?:that )?(?=\w)", text)
    rest = [token for token in cue.doc if found and token.idx >= found.end()]
    had = next((token for token in rest[1:7] if token.lower_ == "had"), None)
    verb = None if had is None else neighbour(had, 1)
    if had is None or verb is None or verb.tag_ != "VBN" or verb.conjuncts or cue.end > rest[0].i:
        return None
    subject = in_case_of("A", text[rest[0].idx : had.idx])
    return [Edit(0, end_of(verb), subject + conjugate(lemma(verb), "VBD", subject_of(verb)))]


def because_of(text: str, cue: "Span") -> list[Edit] | None:
    """because the train was late -> because of the train"""
    clause = _clause(cue)
    if clause is None or word_at(clause.first, -1) != "because" or clause.subject.pos_ != "NOUN":
        return None
    if clause.next_word not in (",", ".", "!", ""):
        return None
    subject = text[clause.first.idx : end_of(clause.opening.nbor(-1))]
    return [Edit(clause.first.idx, cue.end_char, f"of {subject}")]


def _is_held(clause: _Clause) -> bool:
    noun = lemma(clause.subject)
    return clause.verb.lower_ in ("lasted", "took") and (EVENTS.get(noun) == "at" or noun in VENUES)


def only_took_place(text: str, cue: "Span") -> list[Edit] | None:
    """The storm lasted an hour -> There was a storm; Her flight was delayed -> She had a flight"""
    clause = _clause(cue)
    if clause is None or clause.verb.lower_ in ("is", "are", "slowed"):
        return None
    if cue[0].lower_ in ("in", "next") or cue[-1].lower_ in ("away", "tomorrow"):
        return None  # "the wedding was in a month" had not yet taken place
    goes_on = _ANOTHER_CLAUSE.match(text, cue.end_char) is not None
    opens = word_at(clause.first, -1) in ("", ",", "and")
    if not opens or not (goes_on or clause.next_word in (".", "!", "")):
        return None
    first, subject = clause.first, clause.subject
    is_speed = cue[-1].lower_ in ("slow", "quick", "fast")
    if is_speed or subject.tag_ != "NN" or (lemma(subject) not in EVENTS and lemma(subject) not in HAD):
        return None
    owner = child(subject, "poss")
    if owner is not None and owner.lower_ != "its":
        name = _OWNERS.get(owner.lower_) or text[first.idx : end_of(owner)]
        opening, noun = f"{name} had", owner.right_edge.nbor()
    elif first.lower_ == "the" and _is_held(clause):
        # "There was a meal" would read as one more meal.
        return [Edit(clause.opening.idx, cue.end_char, "took place")]
    elif first.lower_ == "the":
        opening, noun = "there was", first.nbor()
    else:
        return None
    if any(token.tag_ == "JJS" or token.lower_ in ("whole", "entire", "other") for token in subject.lefts):
        return None
    event = with_article(text[noun.idx : end_of(clause.opening.nbor(-1))])
    return [Edit(first.idx, cue.end_char, f"{in_case_of(first.text[0], opening)} {event}")]
