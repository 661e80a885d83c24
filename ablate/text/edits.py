"""Spans and edits of a text, and the one diff that checks, pairs and reports share."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Indel

Span = tuple[int, int]

# A word or one other character, with the white space before it; or white space at the end.
_TOKEN = re.compile(r"\s*(?:\w+(?:['’]\w+)*|\S)|\s+")


@dataclass(frozen=True, order=True)
class Edit:
    """Replaces `source[start:end]` with `text`."""

    start: int
    end: int
    text: str

    @property
    def growth(self) -> int:
        return len(self.text) - (self.end - self.start)


def apply_edits(source: str, edits: Iterable[Edit]) -> str:
    pieces, position = [], 0
    for edit in sorted(edits):
        if edit.start < position:
            raise ValueError(f"edits overlap at offset {edit.start}")
        pieces += [source[position : edit.start], edit.text]
        position = edit.end
    return "".join([*pieces, source[position:]])


def words(text: str) -> list[str]:
    """Lower-case words, without punctuation: what two texts must share to be the same text."""
    return re.findall(r"\w+(?:'\w+)*", text.lower().replace("’", "'"))


def kept_places(old: Sequence[str], new: Sequence[str]) -> list[tuple[int, int]]:
    """For the most entries that both have in the same order, the index of each in `old` and in `new`."""
    blocks = Indel.opcodes(old, new).as_matching_blocks()
    return [(block.a + i, block.b + i) for block in blocks for i in range(block.size)]


def diff(source: str, target: str) -> list[Edit]:
    """The fewest whole-word edits that turn `source` into `target`, in order.

    An edit takes in the white space before its first word. A change of case is an edit.
    """
    old, new = list(_TOKEN.finditer(source)), list(_TOKEN.finditer(target))
    edits = []
    source_at = target_at = 0
    for i, j in kept_places([t[0].strip() for t in old], [t[0].strip() for t in new]):
        kept, same = old[i], new[j]
        # The gap runs on to the kept word itself only where its spacing changed.
        respaced = len(kept[0].strip()) if kept[0] != same[0] else len(kept[0])
        source_to, target_to = kept.end() - respaced, same.end() - respaced
        if source[source_at:source_to] != target[target_at:target_to]:
            edits.append(Edit(source_at, source_to, target[target_at:target_to]))
        source_at, target_at = kept.end(), same.end()
    if source[source_at:] != target[target_at:]:
        edits.append(Edit(source_at, len(source), target[target_at:]))
    return edits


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
