"""Rewords clauses whose predicate is a time cue. Each rule gives its edits, or None where it isn't sure."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ablate.cues.syntax import child, is_negated, lemma, neighbour, subject_of, word_at, word_set
from ablate.rewrite.rules_clause import end_of, is_plural
from ablate.rewrite.rules_nouns import EVENTS, HAD, names_a_time
from ablate.rewrite.rules_repair import in_case_of, with_article
from ablate.text.edits import Edit

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_TIMING = word_set("lasted took delayed by for only just also")
_OF_TIME = word_set("long short brief lengthy late slow quick fast hurry rush overdue delayed slowed")
_OWNERS = {"my": "I", "your": "you", "his": "he", "her": "she", "our": "we", "their": "they"}


@dataclass(frozen=True)
class _Clause:
    """A subject, from `first` to the word before `verb`, and a predicate that says nothing but time."""

    first: "Token"
    subject: "Token"
    verb: "Token"
    last: "Token"

    @property
    def next_word(self) -> str:
        return word_at(self.last, 1)


def _clause(cue: "Span") -> _Clause | None:
    if not names_a_time(cue) and _OF_TIME.isdisjoint(token.lower_ for token in cue):
        return None
    verb = cue[0]
    while verb.i and verb.nbor(-1).lower_ in _TIMING:
        verb = verb.nbor(-1)
    if word_at(verb, -1) in ("was", "were", "is", "are"):
        verb = verb.nbor(-1)
    elif verb.lower_ not in ("lasted", "took", "slowed"):
        return None
    head = verb.head if verb.dep_ in ("aux", "auxpass") else verb
    subject = subject_of(head)
    if subject is None or subject.right_edge.i + 1 != verb.i or is_negated(cue.root):
        return None
    return _Clause(subject.left_edge, subject, verb, cue[-1])


def without_predicate(text: str, cue: "Span") -> list[Edit] | None:
    """The play was long, but it was good -> The play was good"""
    clause = _clause(cue)
    link = neighbour(cue[-1], 2 if word_at(cue[-1], 1) == "," else 1)
    if clause is None or link is None or link.lower_ not in ("and", "but"):
        return None
    verb = neighbour(link, 1)
    if verb is not None and verb.lower_ == ("they" if is_plural(clause.subject) else "it"):
        verb = neighbour(verb, 1) if clause.subject.pos_ == "NOUN" and link.lower_ == "but" else None
    if verb is None or verb.tag_ not in ("VBD", "VBZ", "VBP", "MD"):
        return None
    return [Edit(clause.verb.idx, verb.idx, "")]


def because_of(text: str, cue: "Span") -> list[Edit] | None:
    """because the train was late -> because of the train"""
    clause = _clause(cue)
    if clause is None or word_at(clause.first, -1) != "because" or clause.subject.pos_ != "NOUN":
        return None
    if clause.next_word not in (",", ".", "!", ""):
        return None
    subject = text[clause.first.idx : end_of(clause.verb.nbor(-1))]
    return [Edit(clause.first.idx, cue.end_char, f"of {subject}")]


def only_took_place(text: str, cue: "Span") -> list[Edit] | None:
    """The meal lasted an hour -> There was a meal; Her flight was delayed -> She had a flight"""
    clause = _clause(cue)
    if clause is None or clause.verb.lower_ in ("is", "are", "slowed"):
        return None
    goes_on = clause.next_word == "," and word_at(clause.last.nbor(), 1) == "and"
    opens = word_at(clause.first, -1) in ("", ",", "and")
    if not opens or not (goes_on or clause.next_word in (".", "!", "")):
        return None
    first, subject = clause.first, clause.subject
    if subject.lower_ == "it" and clause.verb.lower_ in ("took", "lasted"):
        return [Edit(clause.verb.idx, cue.end_char, "took place")]
    is_speed = cue[-1].lower_ in ("slow", "quick", "fast")
    if is_speed or subject.tag_ != "NN" or (lemma(subject) not in EVENTS and lemma(subject) not in HAD):
        return None
    owner = child(subject, "poss")
    if owner is not None and owner.lower_ != "its":
        name = _OWNERS.get(owner.lower_) or text[first.idx : end_of(owner)]
        opening, noun = f"{name} had", owner.right_edge.nbor()
    elif first.lower_ == "the":
        opening, noun = "there was", first.nbor()
    else:
        return None
    if any(token.tag_ == "JJS" or token.lower_ in ("whole", "entire", "other") for token in subject.lefts):
        return None
    event = with_article(text[noun.idx : end_of(clause.verb.nbor(-1))])
    return [Edit(first.idx, cue.end_char, f"{in_case_of(first.text[0], opening)} {event}")]
