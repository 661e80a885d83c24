"""Finds the cues without which the rest of a sentence would say something else."""

import re
from collections.abc import Container
from typing import TYPE_CHECKING

from ablate.cues.syntax import (
    ATTRIBUTIVE,
    child,
    is_negated,
    lemma,
    neighbour,
    subject_of,
    word_at,
    word_set,
)

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_OF_FIT = word_set("big large small little wide narrow tall short long high low heavy thick tight")
_OF_A_STAY = word_set("in at on with without under away abroad")
_OF_ORIGIN = word_set("build bear found establish make write create construct invent form record")
_KEEPS_TRUTH_UNDER_NEGATION = re.compile(
    r"(?:\w+ )?(?:yet|ever|again|before|usual)$|all |for the first|any ?time soon|so far"
)
_LOSES_TRUTH_UNDER_NEGATION = re.compile(r"\b(?:until|till|early|late|soon|first|last|sooner|since$)\b")
_HABIT = re.compile(r"(?:on |at )?(?:every|each|most) |(?:always|often|usually|normally|daily|weekly)$")


def carries_truth(span: "Span", category: str, in_cue: Container[int]) -> bool:
    """Whether the rest would say something else without the cue. Other cues may stay for a doubtful parse."""
    return (
        holds_up_the_rest(span, category)
        or negation_depends_on(span, category)
        or dates_a_participle(span.root.head, category, in_cue)
    )


def holds_up_the_rest(span: "Span", category: str) -> bool:
    if category == "temporal.frequency" and (former_habit(span) or repeated_deed(span)):
        return True
    if category == "temporal.point" and word_at(span[-1], 1) == "or" and span.sent.root.tag_ == "VB":
        return True  # "Come by noon or you will miss it"
    if span[-1].lower_ == "too" and word_at(span[-1], 1) in _OF_FIT and word_at(span[-1], 2) == "for":
        return True  # "too wide for the door"
    return (
        _sets_a_record(span)
        or _measures_a_stay(span)
        or _completes_an_idiom(span, category)
        or _carries_a_comparison(span)
        or (category == "temporal.speed" and _is_all_that_is_told(span))
    )


def dates_a_participle(verb: "Token", category: str, in_cue: Container[int]) -> bool:
    """As in "a film made in 1990" and "Founded in 1872, the town grew"."""
    describes_noun = verb.tag_ == "VBN" and verb.head.dep_ != "ROOT" and verb.dep_ == "acl"
    is_origin = verb.dep_ == "relcl" and lemma(verb) in _OF_ORIGIN and child(verb, "auxpass") is not None
    opens = word_at(verb, -1) == "," or (verb.i == verb.sent.start and verb.dep_ == "advcl")
    is_aside = verb.tag_ in ("VBN", "VBD") and opens and not verb.n_lefts
    is_date = category in ("temporal.point", "temporal.order")
    rest = [token.i in in_cue for token in verb.rights]
    return is_date and (describes_noun or is_origin or is_aside) and bool(rest) and all(rest)


def former_habit(span: "Span") -> "Token | None":
    """The verb in "the same dish that he ordered every week". Without the cue, it would be of this once."""
    verb = span.root.head
    if not _HABIT.match(span.text.lower()) or verb.dep_ != "relcl" or verb.tag_ != "VBD" or verb.conjuncts:
        return None
    is_known = any(word.lower_ == "same" for word in verb.head.lefts) or verb.lower_ in ("saw", "heard")
    return verb if is_known else None


def repeated_deed(span: "Span") -> "Token | None":
    """The verb in "is always losing his keys". Without the cue, it would be happening now."""
    be, verb = neighbour(span[0], -1), neighbour(span[-1], 1)
    if span.text.lower() not in ("always", "constantly", "forever", "continually") or not (be and verb):
        return None
    return verb if verb.tag_ == "VBG" and be.dep_ == "aux" and be.head == verb else None


def _is_all_that_is_told(speed: "Span") -> bool:
    """As in "The film starts slowly" and "It went by quickly"."""
    verb = speed.root.head
    if verb.i >= speed.start or lemma(verb) not in ("go", "pass", "start", "begin"):
        return False
    subject, goal = subject_of(verb), child(verb, "prep", "dobj", "xcomp")
    is_a_thing = subject is not None and (subject.pos_ == "NOUN" or subject.lower_ == "it")
    return is_a_thing and (goal is None or (goal.lower_ == "by" and goal.i + 1 == speed.start))


def _sets_a_record(span: "Span") -> bool:
    """ "I have never laughed so hard" does not say that I have not laughed hard."""
    if span[0].lower_ not in ("so", "such", "that", "this", "too"):
        return False
    earlier = span.doc[max(span.start - 6, 0) : span.start].text.lower()
    return bool(re.search(r"\bn?ever\b|(?:n't|not) (?:remember|recall)|ha(?:ve|s|d)(?:n't| not)", earlier))


def _carries_a_comparison(span: "Span") -> bool:
    """As in "nothing that I like more", "more on action than on talk" and "little more than a sketch"."""
    if span.text.lower() == "little" and word_at(span[0], -1) != "a":
        return word_at(span[0], 1) in ("more", "better", "else")
    if span[-1].tag_ == "RBR" and _is_asked_about(span.root.head):
        return True
    if span[-1].lower_ not in ("more", "less"):
        return False
    is_compared = any(token.lower_ == "than" for token in span.doc[span.end : span.end + 12])
    return is_compared or span.root.head.dep_ == "relcl" or is_negated(span.root)


def _is_asked_about(verb: "Token") -> bool:
    """As in "Which tone rang longer?" and "judged which came sooner"."""
    subject = subject_of(verb)
    if subject is None or subject.left_edge.lower_ not in ("which", "who", "whose", "what"):
        return False
    before = neighbour(subject.left_edge, -1)
    return before is None or before.pos_ in ("VERB", "SCONJ") or lemma(before) in ("judge", "guess", "report")


def _measures_a_stay(span: "Span") -> bool:
    """ "After a week in Rome, he flew home" does not say that he flew home in Rome."""
    is_measured = span[0].lower_ == "after" and len(span) > 1 and span[-1].pos_ == "NOUN"
    return is_measured and word_at(span[-1], 1) in _OF_A_STAY


def _completes_an_idiom(span: "Span", category: str) -> bool:
    """Without the cue, "took a week off" and "came in last" say something else."""
    if word_at(span[0], -1) in ("spend", "spends", "spent", "spending") and category == "temporal.duration":
        return span[-1].pos_ == "NOUN"
    if span.text.lower() == "way" and word_at(span[0], 1) == "back":
        return not word_at(span[0], 2).isalpha()
    if span.text.lower() in ("first", "last") and word_at(span[0], -1) == "in":
        return not word_at(span[0], 1).isalpha() or span.root.dep_ not in ATTRIBUTIVE
    return category.startswith("temporal") and span[-1].pos_ == "NOUN" and word_at(span[-1], 1) == "off"


def negation_depends_on(span: "Span", category: str) -> bool:
    """ "He did not run quickly" does not say that he did not run."""
    text = span.text.lower()
    if word_at(span[0], -1) in ("not", "never") and not word_at(span[-1], 1).isalpha():
        return True
    if category == "intensity.degree" or _KEEPS_TRUTH_UNDER_NEGATION.match(text) or not is_negated(span.root):
        return False
    if category in ("temporal.point", "temporal.order"):
        return bool(_LOSES_TRUTH_UNDER_NEGATION.search(text)) and not re.match(r"at first|last \w", text)
    auxiliary = child(span.root.head, "aux")
    is_perfect = auxiliary is not None and lemma(auxiliary) in ("have", "'ve")
    # In "could not work for a month" and "did not speak for days", it is the not doing that lasted.
    is_unable = auxiliary is not None and auxiliary.lower_ == "could" and not re.search("long|more", text)
    lasted = (is_unable and text.startswith("for ")) or re.fullmatch(r"for (?:day|week|month|year)s", text)
    return not (
        category == "temporal.duration" and (lasted or (is_perfect and text.startswith(("for ", "in "))))
    )
