"""Rewords "after" and "before" with a noun, a plan or a non-event. A rule gives None where it isn't sure."""

from typing import TYPE_CHECKING

from ablate.cues.syntax import NOMINATIVES, NOTICING, dangles, is_negated, lemma, neighbour, word_at, word_set
from ablate.rewriting.rules_clause import (
    FINITE,
    conjugate,
    end_of,
    finite_verb,
    is_animate,
    is_plural,
    phrase_end,
    put,
    retense,
    tense,
)
from ablate.rewriting.rules_link import Link, find_link
from ablate.rewriting.rules_nouns import EVENTS, HAD, MEALS, SIGNALS, names_a_time
from ablate.rewriting.rules_order import FORESTALLED, happened, moved_to_end, told_first, word_before
from ablate.rewriting.rules_repair import drop_span, in_case_of, substitute, with_article
from ablate.text.edits import Edit

if TYPE_CHECKING:
    from spacy.tokens import Span

_INDEFINITE = word_set("a an some several many")
_DEFINITE = word_set("the this that")
_DEEDS = {"arrival": "arrive", "landing": "land", "return": "return", "graduation": "graduate"}
_OCCURRENCES = word_set("silence name question announcement knock ring bang noise explosion delay")
_UNCOUNTED = word_set(
    "chaos confusion applause laughter panic violence fighting rain darkness quiet pain relief music damage "
    "grief excitement publicity criticism traffic weather work paperwork peace unrest destruction"
)
_TAKES_NO_PART = word_set("die leave quit withdraw retire resign cancel forfeit abandon flee")
_PLACES_TO_GO = word_set("bed work school class church practice")


def after_noun(text: str, cue: "Span") -> list[Edit] | None:
    """After a nap, Kim left -> Kim had a nap and left; After a storm, ... -> There was a storm, and ..."""
    link = find_link(text, cue)
    if link is None or link.head.pos_ != "NOUN" or not link.fronted or cue[-1].lower_ != "after":
        return None
    noun, phrase = lemma(link.head), link.words(link.first, link.last)
    if noun in SIGNALS and link.first.lower_ == "the" and link.last == link.head:
        return _when_it_sounded(link)
    if tense(link.main) != "VBD" or not (link.first.lower_ in _INDEFINITE or link.first.like_num):
        return None
    if noun in HAD and is_animate(link.subject) and finite_verb(link.main) == link.main:
        return told_first(link, f"had {phrase}")
    if (noun not in EVENTS and noun not in _OCCURRENCES) or word_at(link.last, 1) != "," or cue.start:
        return None
    there = in_case_of(text[cue.start_char], f"there {conjugate('be', 'VBD', link.head)}")
    return [Edit(cue.start_char, end_of(link.last.nbor()), f"{there} {phrase}, and")]


def _when_it_sounded(link: Link) -> list[Edit]:
    """After the bell, Kim left -> When the bell sounded, Kim left. "At the bell" would still state a time."""
    is_past = tense(link.main) == "VBD" or finite_verb(link.main).lower_ in ("would", "could")
    verb = "come" if lemma(link.head) == "signal" else "sound"
    sounded = conjugate(verb, "VBD" if is_past else "VBP" if is_plural(link.head) else "VBZ", link.head)
    return [
        *substitute(link.text, link.cue.start_char, link.cue.end_char, "when"),
        Edit(end_of(link.head), end_of(link.head), f" {sounded}"),
    ]


def that_followed(text: str, cue: "Span") -> list[Edit] | None:
    """The sound that followed was a thud -> There was a sound, and it was a thud

    Merely dropped, the cue would leave "the sound", which is one that was told of before.
    """
    first, noun, verb = cue.doc[0], neighbour(cue[0], -1), neighbour(cue[-1], 1)
    if noun is None or verb is None or is_animate(noun):
        return None
    if lemma(noun) in _UNCOUNTED:
        return drop_span(text, cue)
    if first.lower_ != "the" or noun.left_edge != first or noun.tag_ not in ("NN", "NNS"):
        return None
    thing = text[first.nbor().idx : end_of(noun)]
    thing, pronoun = (thing, "they") if is_plural(noun) else (with_article(thing), "it")
    return [Edit(0, cue.end_char, f"{in_case_of(first.text[0], 'there')} {verb.text} {thing}, and {pronoun}")]


def after_a_meal(text: str, cue: "Span") -> list[Edit] | None:
    """Kim left after lunch -> Kim had lunch and left"""
    link = find_link(text, cue)
    if link is None or link.head.lower_ not in MEALS or not link.first == link.head == link.last:
        return None
    if tense(link.main) != "VBD" or not happened(link.main) or not is_animate(link.subject):
        return None
    return None if link.main.tag_ == "VBG" else told_first(link, f"had {link.head.lower_}")


def after_an_event(text: str, cue: "Span") -> list[Edit] | None:
    """After the job fair he left -> When the job fair was over he left. The parser often misreads these."""
    opening = cue.doc[cue.end : cue.end + 6]
    if cue.start or len(opening) < 4 or not (opening[0].lower_ in _DEFINITE or opening[0].tag_ == "PRP$"):
        return None
    ends = (t for t in opening[2:] if t.text == "," or t.lower_ in NOMINATIVES or t.ent_type_ == "PERSON")
    end = next(ends, None)
    if end is None or any(t.tag_ in FINITE or t.pos_ == "AUX" for t in cue.doc[cue.end + 1 : end.i - 1]):
        return None
    event, verb = end.nbor(-1), next((t for t in cue.doc[end.i : end.i + 6] if t.tag_ in FINITE), None)
    if (
        verb is None
        or lemma(event) not in EVENTS
        or event.tag_ in FINITE
        or "and" in opening.text.split()[:3]
    ):
        return None
    was_over = f" {conjugate('be', verb.tag_, event)} over"
    return [
        *substitute(text, cue.start_char, cue.end_char, "when"),
        Edit(end_of(event), end_of(event), was_over),
    ]


def upon_a_deed(text: str, cue: "Span") -> list[Edit] | None:
    """Upon arrival, Kim rang -> Kim arrived and rang"""
    link = find_link(text, cue)
    if link is None or link.head.lower_ not in _DEEDS or not is_animate(link.subject):
        return None
    when = tense(link.main)
    if when is None or link.first != link.head or dangles(link.head, link.subject):
        return None
    verb = conjugate(_DEEDS[link.head.lower_], when, link.subject)
    return told_first(link, link.words(link.first, link.last, [put(link.head, verb)]))


def after_a_stay(text: str, cue: "Span") -> list[Edit] | None:
    """After a week in Rome, Kim left -> Kim was in Rome and left"""
    first = neighbour(cue[-1], 1)
    if first is None or first.lower_ not in ("in", "at", "on") or not names_a_time(cue):
        return None
    main = cue.root.head
    subject = next((token for token in main.lefts if token.dep_ == "nsubj"), None)
    if subject is None or subject.i <= first.i + 1 or tense(main) != "VBD" or not is_animate(subject):
        return None
    last = word_before(subject.left_edge)
    if last.i <= first.i or any(token.pos_ in ("VERB", "AUX") for token in cue.doc[first.i : last.i + 1]):
        return None
    link = Link(text, cue, first, first, last, main, subject)
    return told_first(link, f"{conjugate('be', 'VBD', subject)} {link.words(first, last)}")


def before_in_a_plan(text: str, cue: "Span") -> list[Edit] | None:
    """decides to read before he sleeps -> decides to read and sleep"""
    link = find_link(text, cue)
    if link is None or link.fronted or link.head.pos_ != "VERB" or finite_verb(link.head) != link.head:
        return None
    plan = link.main.head if link.main.dep_ == "xcomp" else link.main
    if lemma(plan) not in ("decide", "plan", "choose") or is_negated(link.main) or link.head.conjuncts:
        return None
    if not any(token.dep_ == "xcomp" and token.i < cue.start for token in plan.rights):
        return None
    own, subject = link.first.lower_, link.subject
    is_named_again = own in ("he", "she") and subject.pos_ == "PROPN" and not subject.conjuncts
    others = [t for t in cue.doc[plan.i : cue.start] if t.pos_ != "PRON" and is_animate(t)]
    is_own = link.first.nbor() == link.head and (own == subject.lower_ or (is_named_again and not others))
    if not (is_own or link.is_gerund) or lemma(link.head) in FORESTALLED | {
        "forget",
        "lose",
        "run",
        "change",
    }:
        return None
    return [Edit(cue.start_char, end_of(link.head), f"and {lemma(link.head)}")]


def before_anyone_noticed(text: str, cue: "Span") -> list[Edit] | None:
    """Before anyone noticed, she left -> She left without anyone noticing"""
    link = find_link(text, cue)
    if link is None or link.first.lower_ not in ("anyone", "anybody") or not happened(link.main):
        return None
    if lemma(link.head) not in NOTICING or link.first.nbor() != link.head or link.head.conjuncts:
        return None
    later = " without " + link.words(link.first, link.last, retense(link.head, "VBG"))
    if link.fronted:
        return moved_to_end(link, later)
    return [Edit(end_of(word_before(cue[0])), end_of(link.last), later)]


def before_noun(text: str, cue: "Span") -> list[Edit] | None:
    """Before bed, Kim read -> Kim read and went to bed; ... before the game -> ..., and the game began"""
    link = find_link(text, cue)
    if link is None or link.head.tag_ != "NN" or link.last != link.head or not happened(link.main):
        return None
    if link.main.tag_ != "VBD" or link.main.pos_ != "VERB" or lemma(link.main) in _TAKES_NO_PART:
        return None
    is_own = link.first == link.head and is_animate(link.subject)
    if is_own and link.head.lower_ in _PLACES_TO_GO:
        later = f" and went to {link.head.text}"
    elif is_own and link.head.lower_ in MEALS:
        later = f" and had {link.head.text}"
    elif lemma(link.head) in EVENTS and (link.first.lower_ == "the" or link.first.tag_ == "PRP$"):
        later = f", and {link.words(link.first, link.last)} began"
    else:
        return None
    if link.fronted:
        return moved_to_end(link, later)
    if phrase_end(link.main) != link.last:
        return None
    return [Edit(end_of(word_before(cue[0])), end_of(link.last), later)]
