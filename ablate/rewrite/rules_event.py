"""Rewords "after" and "before" with a noun. Each rule gives its edits, or None where it isn't sure."""

from typing import TYPE_CHECKING

from ablate.cues.syntax import lemma, neighbour, word_at, word_set
from ablate.rewrite.rules_clause import conjugate, end_of, finite_verb, is_animate, phrase_end, tense
from ablate.rewrite.rules_link import Link, find_link
from ablate.rewrite.rules_nouns import EVENTS, HAD, MEALS, SIGNALS, names_a_time
from ablate.rewrite.rules_order import happened, moved_to_end, told_first, word_before
from ablate.rewrite.rules_repair import in_case_of, substitute
from ablate.text.edits import Edit

if TYPE_CHECKING:
    from spacy.tokens import Span

_INDEFINITE = word_set("a an some several many")
_OCCURRENCES = word_set("silence name question announcement knock ring bang noise explosion delay")
_PLACES_TO_GO = word_set("bed work school class church practice")


def after_noun(text: str, cue: "Span") -> list[Edit] | None:
    """After a nap, Kim left -> Kim had a nap and left; After a storm, ... -> There was a storm, and ..."""
    link = find_link(text, cue)
    if link is None or link.head.pos_ != "NOUN" or not link.fronted or cue[-1].lower_ != "after":
        return None
    noun, phrase = lemma(link.head), link.words(link.first, link.last)
    if noun in SIGNALS and link.first.lower_ == "the" and link.last == link.head:
        return substitute(text, cue.start_char, cue.end_char, "at")
    if tense(link.main) != "VBD" or not (link.first.lower_ in _INDEFINITE or link.first.like_num):
        return None
    if noun in HAD and is_animate(link.subject) and finite_verb(link.main) == link.main:
        return told_first(link, f"had {phrase}")
    if (noun not in EVENTS and noun not in _OCCURRENCES) or word_at(link.last, 1) != "," or cue.start:
        return None
    there = in_case_of(text[cue.start_char], f"there {conjugate('be', 'VBD', link.head)}")
    return [Edit(cue.start_char, end_of(link.last.nbor()), f"{there} {phrase}, and")]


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


def before_noun(text: str, cue: "Span") -> list[Edit] | None:
    """Before bed, Kim read -> Kim read and went to bed; ... before the game -> ..., and the game began"""
    link = find_link(text, cue)
    if link is None or link.head.tag_ != "NN" or link.last != link.head or not happened(link.main):
        return None
    if link.main.tag_ != "VBD" or link.main.pos_ != "VERB" or lemma(link.main) in ("die", "leave", "quit"):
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
