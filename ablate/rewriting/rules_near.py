"""Rewords "almost" and "hardly". Each rule gives its edits, or None where it isn't sure."""

from typing import TYPE_CHECKING

from ablate.cues.syntax import (
    AUXILIARIES,
    SUBJECTS,
    child,
    is_negated,
    lemma,
    neighbour,
    subject_of,
    word_at,
    word_set,
)
from ablate.rewriting.rules_clause import end_of, finite_verb, is_animate, is_plural, phrase_end, put, retense
from ablate.rewriting.rules_repair import drop_span, in_case_of
from ablate.text.edits import Edit
from ablate.text.inflect import inflect

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_ACHIEVEMENTS = word_set("make pass escape avoid survive win catch manage beat dodge qualify finish reach")
_BY_DEGREES = word_set(
    "move sleep eat speak talk change show stir differ matter help improve study work practice grow rain"
)
_OF_A_THING = word_set("know notice remember see hear understand recall")
_AFFECTS = word_set("light warm cool cover change affect help improve slow hide soften ease move disturb")
_HARD_TO = {
    adjective: verb
    for verb, adjectives in {
        "hear": "audible",
        "see": "visible",
        "read": "readable",
        "tolerate": "tolerable",
        "watch": "watchable",
        "bear": "bearable",
        "notice": "noticeable perceptible",
        "recognize": "recognizable",
        "understand": "understandable intelligible comprehensible",
        "use": "usable",
        "believe": "believable credible",
        "eat": "edible",
    }.items()
    for adjective in adjectives.split()
}
_END_STATES = word_set("empty full dry dark dead bald asleep extinct broke gone frozen healed flat")
_MOST = {"everyone": "most people", "everybody": "most people", "everything": "most things"}
_PLURAL_VERB = {"is": "are", "was": "were", "has": "have", "does": "do"}


def with_trouble(text: str, cue: "Span") -> list[Edit] | None:
    """could hardly hear -> had trouble hearing; barely passed -> managed to pass"""
    modal, verb = neighbour(cue[0], -1), neighbour(cue[-1], 1)
    if verb is None or modal is None:
        return None
    if modal.lower_ in ("could", "can"):
        subject = subject_of(verb)
        if verb.pos_ != "VERB" or lemma(verb) in ("wait", "blame", "call") or subject is None:
            return None
        singular = not is_plural(subject) and subject.lower_ != "i"
        have = "had" if modal.lower_ == "could" else "has" if singular else "have"
        return [Edit(modal.idx, cue.end_char, f"{have} trouble"), *retense(verb, "VBG")]
    achieved = lemma(verb) in _ACHIEVEMENTS and (lemma(verb) != "make" or word_at(verb, 1) in ("it", "the"))
    if achieved and verb.tag_ == "VBD":
        return [Edit(cue.start_char, end_of(verb), f"managed to {lemma(verb)}")]
    return drop_span(text, cue) if verb.lower_ in ("able", "enough") else None


def near_miss(text: str, cue: "Span") -> list[Edit] | None:
    """almost fell -> could have fallen but did not"""
    verb = neighbour(cue[-1], 1)
    if verb is None or verb.pos_ != "VERB" or verb.tag_ not in ("VBD", "VBN") or child(verb, *AUXILIARIES):
        return None
    if lemma(verb) in ("feel", "seem", "look", "sound", "think", "wish", "want", "double", "do", "finish"):
        return None
    if subject_of(verb) is None or any(t.dep_ == "ccomp" for t in verb.rights) or is_negated(verb):
        return None
    edits = [Edit(cue.start_char, end_of(verb), f"could have {inflect(lemma(verb), 'VBN')}")]
    link = child(verb, "cc")
    if link is None:
        end = end_of(phrase_end(verb))
        return [*edits, Edit(end, end, " but did not" if end == end_of(verb) else ", but did not")]
    return edits if link.lower_ == "but" else None


def only_a_little(text: str, cue: "Span") -> list[Edit] | None:
    """hardly slept -> slept little; barely knew him -> knew little of him; barely audible -> hard to hear"""
    word = neighbour(cue[-1], 1)
    if word is None or any(other.i > word.i for other in word.conjuncts):
        return None
    if word.lower_ in _HARD_TO and word.dep_ in ("acomp", "conj"):
        return [Edit(cue.start_char, end_of(word), f"hard to {_HARD_TO[word.lower_]}")]
    if (
        word.pos_ != "VERB"
        or word_at(cue[0], -1) in ("can", "could")
        or child(word, "auxpass", "ccomp", "xcomp", "prt")
    ):
        return None
    subject, thing = subject_of(word), child(word, "dobj")
    base = "light" if word.lower_ == "lit" else lemma(word)
    if thing is None and base in _BY_DEGREES and word_at(word, 1) in ("", ".", ",", "!", "and", "in", "on"):
        words = f"{word.text} little"
    elif thing is not None and base in _OF_A_THING and word_at(word, -2) not in ("had", "have", "has"):
        words = f"{word.text} little of"
    elif thing is not None and base == "notice":
        words = "taken little notice of"
    elif thing is not None and base in _AFFECTS and subject is not None and not is_animate(subject):
        form = "VBD" if word.tag_ == "VBN" and child(word, "aux") is None else word.tag_
        words = f"{inflect('do', form)} little to {base}"
    else:
        return None
    return [Edit(cue.start_char, end_of(word), words)]


def short_of(text: str, cue: "Span") -> list[Edit] | None:
    """was almost dry -> was on the way to being dry; was nearly hit -> could have been hit but was not"""
    before, word = neighbour(cue[0], -1), neighbour(cue[-1], 1)
    if word is not None and word.lower_ == "as" and word_at(word, 1) in ("if", "though"):
        return drop_span(text, cue)
    if before is None or word is None:
        return None
    if before.lower_ == "could" and word.lower_ in ("touch", "reach"):
        return [put(cue[0], "not")]
    if lemma(before) != "be" or any(other.i > word.i for other in word.conjuncts):
        return None
    if word.lower_ in _END_STATES and word.dep_ != "amod":
        return [put(cue[0], "on the way to being")]
    if before.lower_ not in ("was", "were") or before.dep_ != "auxpass" or word.tag_ != "VBN":
        return None
    last = phrase_end(word)
    if child(word, "cc", "advcl", "ccomp") is not None or word_at(last, 1) not in (".", "!"):
        return None
    end = end_of(last)
    return [Edit(before.idx, cue.end_char, "could have been"), Edit(end, end, f", but {before.text} not")]


def most_people(text: str, cue: "Span") -> list[Edit] | None:
    """almost everyone was -> most people were"""
    everyone = neighbour(cue[-1], 1)
    verb = None if everyone is None else neighbour(everyone, 1)
    if everyone is None or verb is None or everyone.lower_ not in _MOST:
        return None
    if verb.tag_ not in ("VBD", "VBZ", "MD") or any(v.tag_ == "VBZ" and v.i > verb.i for v in verb.conjuncts):
        return None
    return [
        Edit(cue.start_char, end_of(everyone), in_case_of(cue.text, _MOST[everyone.lower_])),
        _in_plural(verb),
    ]


def most_things(text: str, cue: "Span") -> list[Edit] | None:
    """almost every seat was taken -> most seats were taken"""
    every = neighbour(cue[-1], 1)
    if every is None or every.lower_ != "every" or every.head.tag_ != "NN" or every.head.i != every.i + 1:
        return None
    noun, verb = every.head, finite_verb(every.head.head)
    if noun.conjuncts or noun.lower_.endswith(("man", "child", "person", "one", "f", "fe")):
        return None
    if any(token.lower_ in ("it", "its") or token.tag_ in ("WDT", "WP") for token in cue.doc[noun.i :]):
        return None  # they would have to agree
    edits = [Edit(cue.start_char, end_of(noun), in_case_of(cue.text, f"most {inflect(noun.text, 'NNS')}"))]
    if noun.dep_ in ("dobj", "pobj"):
        return edits
    is_simple = noun.dep_ in SUBJECTS and not noun.head.conjuncts and child(noun.head, "attr") is None
    return [*edits, _in_plural(verb)] if is_simple and verb.i > noun.i else None


def _in_plural(verb: "Token") -> Edit:
    return put(verb, _PLURAL_VERB.get(verb.lower_) or (lemma(verb) if verb.tag_ == "VBZ" else verb.text))


def hard_to(text: str, cue: "Span") -> list[Edit] | None:
    """was almost too faint to see -> was faint and hard to see"""
    start = cue.end + (word_at(cue[-1], 1) == "too")
    rest = cue.doc[start : start + 3]
    if len(rest) < 3 or word_at(rest[0], -1) != "too":
        return None
    if rest[1].lower_ != "to" or child(rest[2], "dobj", "ccomp", "acomp") is not None:
        return None
    if rest[2].lower_ not in _HARD_TO.values() and rest[2].lower_ not in ("lift", "carry", "hold", "drink"):
        return None
    link = "and hard" if rest[0].pos_ == "ADJ" else "and was hard" if cue.sent.root.tag_ == "VBD" else None
    return [Edit(cue.start_char, end_of(rest[0]), f"{rest[0].text} {link}")] if link else None
