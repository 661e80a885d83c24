"""Widens a time cue to the whole of an aside that says nothing else, such as "as she did every day"."""

import re
from typing import TYPE_CHECKING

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
