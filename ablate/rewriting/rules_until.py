"""Rewords "until". Each rule gives its edits, or None where it isn't sure."""

import re
from typing import TYPE_CHECKING

from ablate.cues.syntax import NOMINATIVES, child, lemma, word_at
from ablate.rewriting.rules_clause import end_of, tense
from ablate.rewriting.rules_link import find_link
from ablate.rewriting.rules_order import fronted, happened, word_before
from ablate.rewriting.rules_repair import drop_span, in_case_of
from ablate.text.edits import Edit
from ablate.text.inflect import inflect

if TYPE_CHECKING:
    from spacy.tokens import Span, Token


def until(text: str, cue: "Span") -> list[Edit] | None:
    """stirred until it set -> stirred, and it set; did not leave until she came -> when she came, left"""
    if re.fullmatch(r"(?i)it was(n['’]t| not) ", text[: cue.start_char]):
        return _not_until(text, cue)
    link = find_link(text, cue)
    if link is None or link.fronted or not link.is_finite or tense(link.head) != "VBD":
        return None
    main = link.main
    while main.dep_ in ("xcomp", "ccomp") and child(main, "aux") is None and main.tag_ in ("VBG", "VB"):
        main = main.head
    if child(main, "neg") is not None:
        affirmed = _affirmed(main)
        return fronted(link, f"when {link.words(link.first, link.last)}", [affirmed]) if affirmed else None
    if (
        tense(main) != "VBD"
        or not happened(main)
        or (lemma(main) in ("be", "think", "seem", "love", "go") and main.tag_ != "VBG")
    ):
        return None
    return [Edit(end_of(word_before(cue[0])), cue.end_char, ", and")]


def _not_until(text: str, cue: "Span") -> list[Edit] | None:
    """It wasn't until I sat that I knew -> When I sat, I knew"""
    thats = [token for token in cue.doc[cue.end :] if token.lower_ == "that"]
    if len(thats) != 1 or word_at(thats[0], 1) not in NOMINATIVES:
        return None
    if not any(token.tag_ == "VBD" for token in cue.doc[cue.end : thats[0].i]):
        return None
    opening = Edit(0, cue.end_char, in_case_of(text[0], "when"))
    return [opening, Edit(end_of(word_before(thats[0])), end_of(thats[0]), ",")]


def not_until_a_time(text: str, cue: "Span") -> list[Edit] | None:
    """did not get home until midnight -> got home"""
    affirmed = _affirmed(cue.root.head) if cue.root.head.i < cue.start else None
    return [affirmed, *drop_span(text, cue)] if affirmed and word_at(cue[-1], 1) in (".", ",", "!") else None


def _affirmed(verb: "Token") -> Edit | None:
    """did not leave -> left"""
    auxiliary, negation = child(verb, "aux"), child(verb, "neg")
    if auxiliary is None or negation is None or auxiliary.lower_ != "did" or negation.i + 1 != verb.i:
        return None
    if any(token.lower_.startswith("any") for token in verb.subtree):
        return None
    return Edit(auxiliary.idx, end_of(verb), inflect(lemma(verb), "VBD"))
