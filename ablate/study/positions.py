"""Numbers beside a text that point into it: character offsets and word indices.

A column's name only makes it a suspect. What its numbers point at, over the whole test set, decides.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from statistics import fmean
from typing import Literal, NamedTuple

from ablate.batching import grouped
from ablate.items.item import Item
from ablate.items.nested import Keys, leaves
from ablate.text.edits import diff

_NAMES_OFFSET = re.compile(r"start|begin|end|offset|span|char", re.IGNORECASE)
_NAMES_POSITION = re.compile(rf"{_NAMES_OFFSET.pattern}|index|indices|idx|pos|loc|token", re.IGNORECASE)
_WORD = re.compile(r"\w+")
_MOST = 0.8  # published offsets have some slips


class _Counting(NamedTuple):
    """One way to number the places in a text."""

    unit: Literal["character", "word"]
    first: int
    is_end: bool = False

    def offset(self, text: str, number: int) -> int | None:
        """Of the character that `number` points at."""
        places = self._places(text)
        return places[number - self.first] if 0 <= number - self.first < len(places) else None

    def number(self, text: str, offset: int) -> int:
        return bisect_right(self._places(text), offset) - 1 + self.first

    def holds(self, text: str, offset: int, phrase: str) -> bool:
        """Whether the phrase begins or ends there, and not in the middle of a word."""
        start = offset + 1 - len(phrase) if self.is_end else offset
        return start >= 0 and bool(re.compile(rf"(?<!\w){re.escape(phrase)}(?!\w)").match(text, start))

    def _places(self, text: str) -> Sequence[int]:
        if self.unit == "character":
            return range(len(text))
        places = []
        for part in re.finditer(r"\S+", text):
            word = re.search(r"\w(.*\w)?", part[0])  # without the punctuation around it
            start, end = word.span() if word else (0, len(part[0]))
            places.append(part.start() + (end - 1 if self.is_end else start))
        return places


_COUNTINGS = (
    _Counting("character", 0),
    _Counting("character", 1, is_end=True),  # just past the last character, as in a Python slice
    _Counting("character", 0, is_end=True),
    _Counting("word", 0),
    _Counting("word", 1),
    _Counting("word", 1, is_end=True),
    _Counting("word", 0, is_end=True),
)


class Positions:
    def __init__(self, items: Sequence[Item]) -> None:
        singles = () if items[0].is_pair else items
        columns = grouped((_column(keys), (item, n)) for item in singles for keys, n in _numbers(item))
        self.pointers: dict[Keys, tuple[str, _Counting]] = {}
        """For each column of positions, the text field that it points into, and how it counts."""
        for column, numbers in columns.items():
            sample = numbers[:: 1 + len(numbers) // 200]
            fits = {way: _fit(column, sample, *way) for way in product(items[0].texts, _COUNTINGS)}
            if any(fits.values()):
                self.pointers[column] = max(fits, key=fits.__getitem__)

    def moved(self, item: Item, rewrite: Mapping[str, str]) -> dict[Keys, int | None]:
        """The item's positions that differ in the rewrite; None if what one pointed at was edited."""
        moved: dict[Keys, int | None] = {}
        for keys, number in _numbers(item) if self.pointers else ():
            if _column(keys) not in self.pointers:
                continue
            field, counting = self.pointers[_column(keys)]
            old, new = item.texts[field], rewrite.get(field, item.texts[field])
            if (offset := counting.offset(old, number)) is None:
                continue
            now = _followed(old, new, offset)
            pointed_at = [phrase for phrase in _phrases(item) if counting.holds(old, offset, phrase)]
            if now is None or not all(counting.holds(new, now, phrase) for phrase in pointed_at):
                moved[keys] = None
            elif counting.number(new, now) != number:
                moved[keys] = counting.number(new, now)
        return moved


def other_values(item: Item) -> Iterator[tuple[Keys, str]]:
    """Every value of the item's row, at any depth, but its texts."""
    for column, cell in item.columns.items():
        for keys, value in leaves(cell) if cell not in item.texts.values() else ():
            if value is not None and value not in item.texts.values():
                yield (column, *keys), str(value).strip()


def _fit(column: Keys, numbers: Sequence[tuple[Item, int]], field: str, counting: _Counting) -> float:
    """0 for no fit. Pointing at a phrase of the row is better evidence than pointing at any word's edge."""
    at_phrase, at_edge = [], []
    for item, number in numbers:
        text = item.texts[field]
        offset = counting.offset(text, number)
        at_phrase.append(offset is not None and any(counting.holds(text, offset, p) for p in _phrases(item)))
        edges = {word.end() - 1 if counting.is_end else word.start() for word in _WORD.finditer(text)}
        at_edge.append(offset in edges)
    if fmean(at_phrase) >= _MOST:
        return 1 + fmean(at_phrase)
    # Any number is some word's index, and a few equal numbers meet an edge by chance.
    can_tell = counting.unit == "character" and len({number for _, number in numbers}) >= 3
    is_offset = can_tell and _NAMES_OFFSET.search(" ".join(column)) and fmean(at_edge) >= _MOST
    return fmean(at_edge) if is_offset else 0


def _numbers(item: Item) -> Iterator[tuple[Keys, int]]:
    for keys, value in other_values(item):
        if re.fullmatch("[0-9]{1,6}", value) and _NAMES_POSITION.search(" ".join(keys)):
            yield keys, int(value)


def _phrases(item: Item) -> set[str]:
    return {value for _, value in other_values(item) if value}


def _column(keys: Keys) -> Keys:
    """The members of a list are alike, but for a pair of numbers under `span`: a start and an end."""
    is_span = len(keys) > 1 and any("span" in key.lower() for key in keys) and keys[-1] in ("0", "1")
    inner = [key for key in keys[1:] if not key.isdigit()]
    return (keys[0], *inner, *(keys[-1:] if is_span else ()))


def _followed(old: str, new: str, offset: int) -> int | None:
    earlier = [edit for edit in diff(old, new) if edit.start <= offset]
    return None if any(offset < e.end for e in earlier) else offset + sum(e.growth for e in earlier)
