"""Where a time cue ends: it takes in an aside such as "as she did every day", but no verb's particle."""

import re
from typing import TYPE_CHECKING

from ablate.cues.syntax import lemma, neighbour, word_set

if TYPE_CHECKING:
    from spacy.tokens import Span

_REACH = 6  # tokens
_HABIT = r"(?:just )?(?:as|like) (?:i|you|he|she|we|they|it)"
_DID = r"(?:do|does|did|has done|have done|had done|has|have|had)"
# The words before and after the cue, by its category.
_ASIDES = {
    "temporal.frequency": (
        (rf"{_HABIT} {_DID}", ""),
        (rf"{_HABIT}(?: has| have| had)?", r"do|does|did|done|has|have|had"),
        ("one", ""),
    ),
    "temporal.duration": ((r"(?:each|which) (?:taking|took|takes)|due", ""),),
    "temporal.point": (("due", ""),),
}
_PHRASAL_VERBS = {
    "in": word_set(
        "move check come go turn hand sleep fill log sign clock drop stay call give break fly get"
    ),
    "over": word_set("come stay sleep go fall pull take start invite have"),
    "up": word_set("be stay wait keep sit"),
    "by": word_set("stop come drop swing pass"),
    "on": word_set("put turn try move go come"),
    "around": word_set("come look walk hang stick show"),
    "through": word_set("come go pull fall"),
}
_NEEDS_NO_PREPOSITION = re.compile(
    r"(?:early |late |later )?(?:(?:the (?:very )?(?:next|following|other)|next|last|this|that|every|each)"
    r" \w+[^s]|(?:yesterday|today|tonight|tomorrow)(?: \w+)?)|early|late|(?:until|till) .+"
)


def opens_with_particle(cue: "Span") -> bool:
    """The "in" of "moved in the next day" is the verb's."""
    verbs, verb = _PHRASAL_VERBS.get(cue[0].lower_), neighbour(cue[0], -1)
    if verbs is None or verb is None or not _NEEDS_NO_PREPOSITION.fullmatch(cue[1:].text.lower()):
        return False
    return cue[0].dep_ == "prt" or lemma(verb.head if verb.dep_ == "dobj" else verb) in verbs


def aside_around(cue: "Span", category: str) -> "Span | None":
    """The aside, which punctuation sets off on both sides."""
    doc = cue.doc
    start, end = cue.start, cue.end
    while start > max(cue.start - _REACH, 0) and doc[start - 1].is_alpha:
        start -= 1
    while end < min(cue.end + _REACH, len(doc)) and doc[end].is_alpha:
        end += 1
    opening, closing = doc[start - 1].text if start else ".", doc[end].text if end < len(doc) else "."
    if opening not in ",(.!?" or closing not in ",).!:;" or "," not in (opening, closing):
        return None
    before, after = doc[start : cue.start].text.lower(), doc[cue.end : end].text.lower()
    if opening != "," and not re.match(_HABIT, before):
        return None
    is_aside = any(re.fullmatch(b, before) and re.fullmatch(a, after) for b, a in _ASIDES.get(category, ()))
    return doc[start:end] if is_aside else None
