"""A word or phrase that states time or degree outright."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cue:
    start: int
    end: int
    text: str
    category: str
    plain: str | None = None
    """What may stand in its place, inflected: "" where it can simply go, None where it needs rewording."""
