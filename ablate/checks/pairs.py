"""Whether the rewrites of a pair's two sides are in step."""

import re
from bisect import bisect, bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Indel

from ablate.checks.piece import FUNCTION, is_content
from ablate.checks.result import Candidate
from ablate.cues.cue import Cue
from ablate.text.edits import diff, words
from ablate.text.inflect import lemmas

_ALIKE = 0.35


def share_text(first: str, second: str) -> bool:
    """Whether two texts are versions of one, and not independent, such as two chatbots' answers."""
    return Indel.normalized_similarity(words(first), words(second)) >= _ALIKE


def _words(text: str) -> list[str]:
    """A and an are one word, since the choice follows from the next."""
    return ["a" if word == "an" else word for word in words(text)]


class _Side:
    def __init__(self, candidate: Candidate, other: Candidate, cues: Sequence[Cue]) -> None:
        self.original, self.rewrite, self.cues = candidate.original, candidate.rewrite, cues
        self.before, self.after = _words(self.original), _words(self.rewrite)
        edits = diff(self.original, other.original)
        differences = [e for e in edits if _words(self.original[e.start : e.end]) != _words(e.text)]
        # Where only the other side has words, the difference lies between two characters of this one.
        self._apart = {at for edit in differences for at in range(2 * edit.start + 1, 2 * edit.end)}
        self._gaps = {2 * edit.start for edit in differences if edit.start == edit.end}
        self.own_cues = [cue for cue in cues if self._differs(cue.start, cue.end)]
        self._apart |= {at for cue in self.own_cues for at in range(2 * cue.start, 2 * cue.end + 1)}
        self.is_rebuilt = any(cue.plain is None for cue in self.own_cues)
        """Whether a cue that only this side has calls for another build of sentence."""
        self.shared = Counter[str]()
        """The net gain of each word in text that the sides share."""
        self.own = Counter(word for cue in self.own_cues for word in _words(cue.plain or ""))
        """The words of edits that touch text which only this side has."""
        self.rebuilt: set[str] = set()
        """The words of all edits in sentences rebuilt for a cue that only this side has."""
        self._count_edits()

    def _count_edits(self) -> None:
        stops = [stop.start() for stop in re.finditer(r"[.!?]\s", self.original)]
        rebuilt = {bisect(stops, cue.start) for cue in self.own_cues if cue.plain is None}
        for edit in diff(self.original, self.rewrite):
            gone, come = _words(self.original[edit.start : edit.end]), _words(edit.text)
            if self._differs(edit.start, edit.end):
                self.own.update(gone + come)
            else:
                self.shared.update(come)
                self.shared.subtract(gone)
            if not rebuilt.isdisjoint((bisect_left(stops, edit.start), bisect(stops, edit.start))):
                self.rebuilt.update(gone + come)

    @property
    def content(self) -> list[str]:
        """The original's words of content outside its cues."""
        starts, ends = [0, *(cue.end for cue in self.cues)], [*(cue.start for cue in self.cues), None]
        outside = " ".join(self.original[start:end] for start, end in zip(starts, ends, strict=True))
        return [word for word in _words(outside) if is_content(word)]

    def _differs(self, start: int, end: int) -> bool:
        inside = range(2 * start + 1, 2 * end) if start < end else (2 * start,)
        return not (self._apart.isdisjoint(inside) and self._gaps.isdisjoint(inside))


def pair_faults(
    control: Candidate, experimental: Candidate, control_cues: Sequence[Cue], experimental_cues: Sequence[Cue]
) -> Iterator[str]:
    if not share_text(control.original, experimental.original):
        return
    left, right = _Side(control, experimental, control_cues), _Side(experimental, control, experimental_cues)
    rebuilt = left.is_rebuilt or right.is_rebuilt
    if uneven := _uneven_words(left, right):
        yield f"the two sides were reworded differently in text that they share ({', '.join(uneven[:8])})"
    elif not rebuilt and _displaced(left.after, right.after) > _displaced(left.before, right.before):
        yield "text that the two sides share is now in a different order on each"
    elif not rebuilt and (marks := _uneven_marks(left, right)):
        yield f"the two sides are now punctuated differently ({' '.join(marks)})"
    for side, other in ((left, right), (right, left)):
        if levelled := _levelled_words(side, other):
            yield f"the two sides no longer differ in '{', '.join(levelled[:8])}', which is no cue"


def _uneven_words(left: _Side, right: _Side) -> list[str]:
    gaps = {word: left.shared[word] - right.shared[word] for word in (*left.shared, *right.shared)}
    uneven = [word for word, gap in gaps.items() if abs(gap) > left.own[word] + right.own[word]]
    # A rebuilt sentence has other glue, and its words may change their endings.
    rebuilt = left.rebuilt | right.rebuilt
    forms = Counter(form for word in rebuilt for form in lemmas(word))
    inflected = {word for word in rebuilt if any(forms[form] > 1 for form in lemmas(word))}
    glue = {word for word in rebuilt if not is_content(word)}
    return [f"'{word}'" for word in uneven if word not in inflected | glue]


def _displaced(first: Sequence[str], second: Sequence[str]) -> int:
    """How many words of content both have, but not in the same order."""
    first, second = ([word for word in side if word not in FUNCTION] for side in (first, second))
    return (Counter(first) & Counter(second)).total() - Indel.similarity(first, second) // 2


def _uneven_marks(left: _Side, right: _Side) -> list[str]:
    """Marks that the sides had equally often, and no longer do. A cue of one side takes its commas along."""
    marks = "!?;" if left.own_cues or right.own_cues else '!?;,.:"'
    return [
        mark
        for mark in marks
        if left.original.count(mark) == right.original.count(mark)
        and left.rewrite.count(mark) != right.rewrite.count(mark)
    ]


def _levelled_words(side: _Side, other: _Side) -> list[str]:
    """Content that only `side` had, if it is gone and nothing sets that side apart in its place."""
    if any(word not in FUNCTION for word in Counter(side.after) - Counter(other.after)):
        return []
    # "Tired" against "exhausted" is a difference of cues alone, and so may vanish.
    common = {form for word in other.before + (side.after if other.own_cues else []) for form in lemmas(word)}
    return [word for word in dict.fromkeys(side.content) if common.isdisjoint(lemmas(word))]
