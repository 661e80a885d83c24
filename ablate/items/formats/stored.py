"""What every reader is given, the columns to look for; and what it gives: text, and a way to write back."""

import datetime
import json
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ablate.errors import InputError
from ablate.items.limits import MAX_COLUMNS, require_within
from ablate.items.names import column_key, listed

SEARCHED_ROWS = 100
CONTAINERS = (list, tuple, dict, np.ndarray)

Changes = Mapping[int, Mapping[int, Any]]
"""The rows to write, in order, each with its new values: row -> column -> value."""


@dataclass(frozen=True)
class Expected:
    """Alternative sets of column names, any of which marks the header."""

    alternatives: Sequence[Sequence[str]]
    remedy: str
    headerless: bool = False
    """The file has no such row, and its columns are named 1, 2 and so on."""

    def held_by(self, cells: Iterable[str]) -> bool:
        keys = set(map(column_key, cells))
        return any(
            all(not keys.isdisjoint(map(column_key, (name, name.partition(".")[0]))) for name in names)
            for names in self.alternatives
        )

    def checked(self, place: str, titles: Collection[object]) -> list[str]:
        """The header, where there is no doubt about which row it is."""
        require_within(len(titles), MAX_COLUMNS, "columns", place)
        header = list(map(str, titles))
        if not self.held_by(header):
            raise self.missing(place, [header])
        return header

    def header_among(self, rows: Sequence[Sequence[str]]) -> int | None:
        index = next((index for index, row in enumerate(rows) if self.held_by(row)), None)
        if not index or not any(self.held_by([cell]) for cell in rows[index]):
            return index
        if all(name.isdigit() for names in self.alternatives for name in names):
            return None  # the user counts columns, and some cell happens to hold that number
        # In a table that lacks the column, a cell that says "text" is a value, not a column's name.
        width = len(rows[index])
        in_table = len(set(_filled(rows[0]))) == width > 2 and all(len(row) >= width for row in rows[:index])
        return None if in_table else index

    def missing(self, place: str, rows: Sequence[Sequence[str]]) -> InputError:
        filled = [cells for cells in map(_filled, rows) if cells]
        if not filled:
            return InputError(f"{place} is empty. Check that it was saved in full.")
        found = next((cells for cells in filled if len(cells) > 1), filled[0])
        wanted = ", or ".join(" and ".join(map(repr, names)) for names in self.alternatives)
        return InputError(f"{place} needs a column named {wanted}, but has {listed(found)}. {self.remedy}")


@dataclass(frozen=True)
class Stored:
    header: Sequence[str]
    columns: Sequence[pa.ChunkedArray]
    unit: str
    """What `positions` count: `line`, `row` or `record`."""
    positions: Sequence[int]
    write: Callable[[Path, Changes], None]
    value: Callable[[int, int], object] = lambda row, column: None
    """The value itself, in formats that hold more than text."""
    class_names: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For columns in which a Hugging Face dataset stores classes as numbers."""


def _filled(row: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def text_column(values: Iterable[object], place: Callable[[int], str]) -> pa.ChunkedArray:
    texts = [as_text(value) for value in values]
    try:
        return pa.chunked_array([pa.array(texts, pa.large_string())])
    except UnicodeEncodeError as error:
        raise InputError(
            f"{place(texts.index(error.object))} holds half of a character "
            f"({error.object[error.start]!a}), as a cut through an emoji leaves. Remove it."
        ) from None


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):  # older programs store Parquet's text so
        return value.decode(errors="backslashreplace")
    if isinstance(value, CONTAINERS):
        return as_json(value)
    if is_missing(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, float):
        return str(value).removesuffix(".0")  # one gap turns a column of whole numbers into floats
    return str(value)


def is_missing(value: Any) -> bool:
    return pd.isna(value) is True


def as_json(value: object, indent: int | None = None) -> str:
    return json.dumps(value, ensure_ascii=False, indent=indent, default=_jsonable)


def _jsonable(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return value.isoformat() if isinstance(value, datetime.date) else str(value)
