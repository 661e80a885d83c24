"""Any file or in-memory table, as columns of text whose rows know where they came from."""

import hashlib
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ablate.errors import InputError
from ablate.items.formats.arrow import read_dataset, read_frame, read_parquet
from ablate.items.formats.delimited import read_delimited, read_plain
from ablate.items.formats.records import read_json, read_records
from ablate.items.formats.stored import CONTAINERS, Expected, Stored, as_json, as_text, text_column
from ablate.items.formats.workbook import read_workbook
from ablate.items.limits import MAX_BYTES, require_within
from ablate.items.names import column_key, listed, unify_spellings
from ablate.items.nested import Keys, replaced, value_at


@runtime_checkable
class Dataset(Protocol):
    """A Hugging Face dataset, known by its shape so that `datasets` need not be installed."""

    def with_format(self, type: str) -> Any: ...


type Source = str | os.PathLike[str] | Sequence[Mapping[str, Any]] | pd.DataFrame | Dataset

_READERS: Mapping[str, Callable[[bytes, str, Expected], Stored]] = {
    ".csv": read_delimited,
    ".tsv": read_delimited,
    ".json": read_json,
    ".jsonl": read_json,
    ".ndjson": read_json,
    ".parquet": read_parquet,
    ".xlsx": read_workbook,
    ".txt": read_plain,
}


class Table:
    """`frame` holds each value as typed, and "" where there is none. Its rows count from 0; none is empty."""

    def __init__(self, stored: Stored, name: str, sha256: str, suffix: str) -> None:
        self.name = name
        self.sha256 = sha256
        self.suffix = suffix
        """Of the files that `write` makes."""
        self.class_names = stored.class_names
        self._stored = stored
        filled = [_filled(column) for column in stored.columns]
        self._rows = np.flatnonzero(np.logical_or.reduce(filled))
        self._columns = {
            title: index
            for index, title in enumerate(_distinct(stored.header))
            if stored.header[index].strip() or filled[index].any()
        }
        texts = pa.table({title: stored.columns[index] for title, index in self._columns.items()})
        if len(self._rows) < len(texts):
            texts = texts.take(self._rows)
        self.frame: pd.DataFrame = texts.to_pandas()
        self._nested: dict[str, Keys] = {}

    def column(self, name: str) -> str | None:
        """The frame's name for a column, whatever its case or spaces. A nested field is added to it."""
        header = {title: self._stored.header[index].strip() for title, index in self._columns.items()}
        alike = (title for title, typed in header.items() if column_key(typed or title) == column_key(name))
        found = [title for title, typed in header.items() if typed == name] or list(alike)
        if len(found) > 1:
            raise InputError(f"{self.name} has {len(found)} columns named {name!r}. Rename all but one.")
        return found[0] if found else self._nested_column(name)

    def _nested_column(self, name: str) -> str | None:
        outer, *keys = name.split(".")
        if name not in self._nested and keys and (root := self.column(outer)):
            values = [value_at(self.value(row, root), tuple(keys)) for row in range(len(self.frame))]
            if any(value is not None for value in values):
                self.frame[name] = text_column(values, lambda row: self.place(row, name)).to_pandas()
                self._nested[name] = (root, *keys)
        return name if name in self._nested else None

    def value(self, row: int, column: str) -> object:
        """As the source stores it, where the frame has its text."""
        root, *keys = self._nested.get(column, (column,))
        value = self._stored.value(int(self._rows[row]), self._columns[root])
        return value_at(self.frame[root].iat[row] if value is None else value, tuple(keys))

    def require(self, name: str) -> str:
        column = self.column(name)
        if column is None:
            raise InputError(f"{self.name} has no column {name!r}. Choose from {listed(self.frame.columns)}.")
        return column

    def find(self, named: str | None, *usual: str) -> str | None:
        """The column that the user named, or else the first of the usual ones that holds anything."""
        if named:
            return self.require(named)
        present = filter(None, map(self.column, usual))
        return next((column for column in present if self.keys(column).ne("").any()), None)

    def place(self, row: int, column: str | None = None) -> str:
        return f"{self.name}, {self.position(row)}" + (f", column {column!r}" if column else "")

    def position(self, row: int) -> str:
        return f"{self._stored.unit} {self._stored.positions[int(self._rows[row])]}"

    @property
    def first_gap(self) -> int | None:
        """The first row that comes after an empty one in the source."""
        return next((row for row, stored in enumerate(self._rows) if row != stored), None)

    def holds_text(self, row: int, column: str) -> bool:
        """False where the frame only spells out a list, an object, or bytes that are not UTF-8."""
        value = self.value(row, column)
        if isinstance(value, bytes):
            return as_text(value).encode() == value
        return not isinstance(value, CONTAINERS)

    def keys(self, name: str) -> pd.Series[str]:
        """A column of ids or names, without the differences that can't be seen."""
        values = self.frame[self.require(name)].str.strip()
        return values if values.str.isascii().all() else values.str.normalize("NFC")

    def filled(self, name: str) -> list[str]:
        """Its `keys`, none of which may be empty."""
        values = self.keys(name).tolist()
        if "" in values:
            place = self.place(values.index(""), self.require(name))
            raise InputError(f"{place} is empty. Fill it in, or remove the row.")
        return values

    def classes(self, name: str) -> list[str]:
        """One spelling for each class, and its name where a dataset stores a number."""
        names = {str(index): text for index, text in enumerate(self.class_names.get(self.require(name), ()))}
        return unify_spellings([names.get(value, value) for value in self.filled(name)])

    def write(self, path: Path, changes: Mapping[int, Mapping[Any, object]]) -> None:
        """Write just these rows, in the source's format and order, with the new values given.

        A value's place is a column, or a tuple of a column and keys inside it.
        """
        cells = {int(self._rows[row]): self._cells(row, changes[row]) for row in sorted(changes)}
        self._stored.write(path, cells)

    def _cells(self, row: int, values: Mapping[str | Keys, object]) -> dict[int, object]:
        cells: dict[int, object] = {}
        for place, value in values.items():
            column, *inside = (place,) if isinstance(place, str) else place
            root, *keys = self._nested.get(column, (column,))
            at = self._columns[root]
            cells[at] = replaced(cells.get(at, self.value(row, root)), (*keys, *inside), value)
        return cells


def read_table(
    source: Source,
    expected: Sequence[Sequence[str]],
    *,
    remedy: str = "Rename the columns.",
    headerless: bool = False,
) -> Table:
    """The header is the first row that holds one of the `expected` sets of names; `remedy` is for none."""
    wanted = Expected(expected, remedy, headerless)
    if isinstance(source, str | os.PathLike):
        table = _read_file(Path(source).expanduser(), wanted)
    else:
        table = _read_object(source, wanted)
    if table.frame.empty:
        raise InputError(f"{table.name} has no rows. Check that it was saved in full.")
    return table


def read_bytes(path: Path) -> bytes:
    try:
        require_within(path.stat().st_size, MAX_BYTES, "bytes", str(path))
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file in it.")
        return path.read_bytes()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check the path.") from None


def _read_file(path: Path, expected: Expected) -> Table:
    data, suffix = read_bytes(path), path.suffix.lower()
    if suffix not in _READERS:
        raise InputError(f"{path}: unknown format. Save it as one of {', '.join(_READERS)}.")
    if not data:
        raise expected.missing(path.name, [])
    stored = _READERS[suffix](data, path.name, expected)
    return Table(stored, path.name, hashlib.sha256(data).hexdigest(), suffix)


def _read_object(source: Any, expected: Expected) -> Table:
    if isinstance(source, pd.DataFrame):
        name, suffix = "the data frame", ".jsonl"
        stored = read_frame(source, name, expected)
    elif isinstance(source, Dataset):
        name, suffix = "the dataset", ".parquet"
        stored = read_dataset(source, name, expected)
    elif isinstance(source, Iterable) and not isinstance(source, Mapping):
        name, suffix = "the list", ".jsonl"
        stored = read_records(list(source), name, expected)
    else:
        raise InputError(
            f"Can't read rows from a {type(source).__name__}. "
            "Give a path, a list of dicts, a data frame or a Hugging Face dataset."
        )
    digest = hashlib.sha256(as_json([stored.header, stored.class_names]).encode())
    for column in stored.columns:
        digest.update(as_json(column.to_pylist()).encode())
    return Table(stored, name, digest.hexdigest(), suffix)


def _filled(column: pa.ChunkedArray) -> Any:
    return pc.and_not(pc.not_equal(column, ""), pc.utf8_is_space(column)).to_numpy()


def _distinct(header: Sequence[str]) -> list[str]:
    titles = [title.strip() or f"column {number}" for number, title in enumerate(header, 1)]
    counts = Counter(titles)
    return [title if counts[title] == 1 else f"{title} ({number})" for number, title in enumerate(titles, 1)]
