"""The parts of a text that are not prose."""

from dataclasses import dataclass
from typing import Literal

Span = tuple[int, int]
Role = Literal["noun", "break", "entity", "silent", "opening", "closing"]


@dataclass(frozen=True, order=True)
class Mark:
    """A reader takes it for a noun, the end of a sentence or one character, or else passes over it."""

    start: int
    end: int
    role: Role
    is_fixed: bool = True
    """Only emphasis marks are not: they go when their words go."""

    @property
    def is_seen(self) -> bool:
        return self.role in ("noun", "break", "entity")


Pair = tuple[Mark, Mark]


def overwrite(text: str, pieces: list[tuple[int, str]]) -> str:
    """`text` with each piece written over what stands at its offset, so that no offset moves."""
    characters = list(text)
    for start, piece in pieces:
        characters[start : start + len(piece)] = piece
    return "".join(characters)


def merged(spans: list[Span]) -> list[Span]:
    """In order, with those that overlap made one."""
    result: list[Span] = []
    for start, end in sorted(spans):
        if result and start < result[-1][1]:
            result[-1] = (result[-1][0], max(result[-1][1], end))
        else:
            result.append((start, end))
    return result
