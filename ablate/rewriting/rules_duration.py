"""Rewords a length of time that is a verb's object. Each rule gives its edits, or None if unsure."""

import re
from typing import TYPE_CHECKING

from ablate.cues.syntax import (
    AUXILIARIES,
    NOMINATIVES,
    child,
    is_negated,
    lemma,
    neighbour,
    subject_of,
    word_at,
    word_set,
)
from ablate.rewriting.rules_clause import (
    as_subject,
    conjugate,
    end_of,
    finite_verb,
    is_animate,
    retense,
    tense,
)
from ablate.rewriting.rules_nouns import EVENTS, VENUES, names_a_time
from ablate.rewriting.rules_repair import in_case_of, substitute
from ablate.text.edits import Edit

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_AT_A_TIME = word_set("on in for during")
_CONSUMES = word_set("watch review see hear record play get do have need enjoy endure film shoot practice")
_TASKS = word_set("project essay paper report homework assignment painting drawing puzzle speech costume")
_IT_WAS = re.compile(
    r"(?:(?:\b(?P<who>I|[Hh]e|[Ss]he|[Ww]e|[Tt]hey) )?"
    r"(?P<verb>decide[sd]|agree[sd]|knew|realized|felt|thought) (?:that )?)?\b(?P<it>[Ii]t) (?P<be>was|is) $"
)
_HAPPENS_BY_ITSELF = word_set("arrive come load dry cool heal pass start boot melt recover grow stop end set")


def without_duration(text: str, cue: "Span") -> list[Edit] | None:
    """spent an hour cooking -> cooked; it took her an hour to finish -> she finished"""
    before, after = neighbour(cue[0], -1), neighbour(cue[-1], 1)
    if before is None or after is None or not names_a_time(cue):
        return None
    verb = before if before.pos_ == "VERB" else before.head
    subject = subject_of(verb)
    if verb.i >= cue.start or subject is None or is_negated(verb) or lemma(verb) not in ("spend", "take"):
        return None
    form = "VBD" if verb.tag_ == "VBN" and not child(verb, *AUXILIARIES) else verb.tag_
    if lemma(verb) == "spend" and verb == before:
        if after.tag_ == "VBG":
            return [Edit(verb.idx, after.idx, ""), *retense(after, form, subject)]
        task = child(after, "pobj") if after.lower_ == "on" else None
        if task is not None and lemma(task) in _TASKS:
            return [Edit(verb.idx, cue.end_char, conjugate("work", form, subject))]
        is_somewhere = after.lower_ in ("at", "in", "with", "outside", "indoors", "outdoors", "there")
        if is_somewhere and tense(verb) == form and not any(t.tag_ == "VBG" for t in verb.subtree):
            return [Edit(verb.idx, cue.end_char, conjugate("be", form, subject))]
        return None
    action = neighbour(after, 1)
    if lemma(verb) != "take" or action is None:
        return None
    if after.lower_ == "for" and subject.lower_ == "it" and form == "VBD":
        return _done_by_another(text, subject, after)
    if after.lower_ != "to" or action.tag_ != "VB":
        return None
    acts = lemma(action) in _HAPPENS_BY_ITSELF or child(action, "dobj") is not None
    if verb == before and (is_animate(subject) or (acts and subject.lower_ not in ("it", "this", "that"))):
        return [Edit(verb.idx, action.idx, ""), *retense(action, form, subject)]
    if verb != before and subject.lower_ == "it" and subject.i == verb.i - 1 and form == "VBD":
        doer = in_case_of(subject.text, as_subject(text[verb.nbor().idx : end_of(before)]))
        return [Edit(subject.idx, end_of(after), doer), *retense(action, form, before)]
    return None


def _done_by_another(text: str, it: "Token", opener: "Token") -> list[Edit] | None:
    """it took an hour for the bus to come -> the bus came"""
    to = next((token for token in it.doc[opener.i + 2 : opener.i + 7] if token.tag_ == "TO"), None)
    action = None if to is None else neighbour(to, 1)
    if to is None or action is None or action.tag_ != "VB" or it.nbor().lower_ != "took":
        return None
    doer = in_case_of(it.text, as_subject(text[opener.nbor().idx : end_of(to.nbor(-1))]))
    return [Edit(it.idx, end_of(to), doer), *retense(action, "VBD", to.nbor(-1))]


def each_doing(text: str, cue: "Span") -> list[Edit] | None:
    """each taking a minute to cross -> each crossing"""
    to = neighbour(cue[-1], 1)
    action = None if to is None or to.lower_ != "to" else neighbour(to, 1)
    if cue.start < 2 or cue.doc[cue.start - 2 : cue.start].text != "each taking" or action is None:
        return None
    if lemma(action) not in _HAPPENS_BY_ITSELF and child(action, "dobj") is None:
        return None
    return [Edit(cue[0].nbor(-1).idx, action.idx, ""), *retense(action, "VBG")]


def without_measure(text: str, cue: "Span") -> list[Edit] | None:
    """watched an hour of television -> watched television; on the last day of the trip -> on the trip"""
    of = neighbour(cue[-1], 1)
    noun = None if of is None or of.lower_ != "of" else child(of, "pobj")
    if of is None or noun is None or not names_a_time(cue) or noun.pos_ != "NOUN":
        return None
    first = cue[0]
    while word_at(first, -1) in ("the", "whole", "entire", "full"):
        first = first.nbor(-1)
    if word_at(first, -1) in _AT_A_TIME:
        first = first.nbor(-1)
    is_its_day = cue.text.lower().split()[-2:-1] == ["the"]  # "the day of", unlike "the last day of"
    opens_clause = is_its_day and not first.i and word_at(noun, 1) in (",", *NOMINATIVES)
    if first.lower_ in _AT_A_TIME or opens_clause:
        place = "at" if is_its_day and lemma(noun) in VENUES else EVENTS.get(lemma(noun))
        return None if place is None else substitute(text, first.idx, end_of(of), place)
    verb = neighbour(first, -1)
    if verb is None or lemma(verb) not in _CONSUMES or is_negated(verb) or word_at(verb, -1) == "only":
        return None
    is_part = child(noun, "det", "poss") is not None
    return [Edit(first.idx, end_of(of), "some of")] if is_part else [Edit(first.idx, of.nbor().idx, "")]


def without_time(text: str, cue: "Span") -> list[Edit] | None:
    """had no time to eat, or did not have time to eat -> could not eat"""
    have, to = neighbour(cue[0], -1), neighbour(cue[-1], 1)
    if have is None or to is None or lemma(have) != "have" or to.tag_ != "TO" or tense(have) is None:
        return None
    first = finite_verb(have)
    denies_it = first.i == have.i - 2 and lemma(first) == "do" and is_negated(have)
    if not (denies_it or (first == have and cue[0].lower_ == "no")):
        return None
    return [Edit(first.idx, end_of(to), "could not" if tense(have) == "VBD" else "cannot")]


def time_to(text: str, cue: "Span") -> list[Edit] | None:
    """decided it was time to go -> decided to go; it was time for Kim to go -> Kim had to go"""
    found, link = _IT_WAS.search(text, 0, cue.start_char), neighbour(cue[-1], 1)
    if found is None or link is None:
        return None
    if link.lower_ == "for":
        to = next((token for token in cue.doc[link.i + 2 : link.i + 6] if token.tag_ == "TO"), None)
        if to is None or found["be"] != "was" or not _is_someone(to.nbor(-1)):
            return None
        doer = in_case_of(found["it"], as_subject(text[link.nbor().idx : end_of(to.nbor(-1))]))
        return [Edit(found.start("it"), end_of(to.nbor(-1)), f"{doer} had")]
    if link.tag_ != "TO" or found["verb"] is None:
        return None
    if found["verb"].startswith(("decide", "agree")):
        return [Edit(found.end("verb"), cue.end_char, "")]
    if found["who"] is None or found["be"] != "was":
        return None
    who = found["who"] if found["who"] == "I" else found["who"].lower()
    return [Edit(found.start("it"), cue.end_char, f"{who} had")]


def _is_someone(token: "Token") -> bool:
    return is_animate(token) or as_subject(token.text) != token.text
