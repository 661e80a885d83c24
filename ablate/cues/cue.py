"""A word or phrase that a lexicon flags."""

from bisect import bisect, bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Cue:
    start: int
    end: int
    text: str
    category: str
    plain: str | None = None
    """What may stand in its place, inflected: "" where it can simply go, None where it needs rewording."""
    suggestion: str | None = None
    """Where `plain` is None: the same, but in doubt, so that a model must confirm it."""
    keep_meaning: bool = False
    """Whether its lexicon asks for other words in its place, rather than for its removal."""

    @property
    def needs_words(self) -> bool:
        """Whether nothing is known to do in its place, not even its deletion."""
        return self.plain is None and self.suggestion is None


def cues_within(cues: Sequence[Cue], start: int, end: int) -> tuple[Cue, ...]:
    """Those of a text's cues that lie wholly in this part of it, with their offsets in the part."""
    first, stop = bisect_left(cues, start, key=lambda c: c.start), bisect(cues, end, key=lambda c: c.end)
    return tuple(replace(cue, start=cue.start - start, end=cue.end - start) for cue in cues[first:stop])
