"""Reads the columns of a table of trials, whether they hold text or typed values."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ablate.errors import InputError
from ablate.items.names import listed, unify_spellings
from ablate.items.numbers import parse_numbers
from ablate.items.table import Table
from ablate.stats.intervals import ROUNDING, Codes, Floats, Mask

type TrialTable = pd.DataFrame | Table
"""A `Table` lets errors name the file and line. A frame's rows are counted from 1."""


class TrialColumns:
    """Headers match whatever their case. An absent column reads as blanks."""

    def __init__(self, source: TrialTable) -> None:
        self._table = source if isinstance(source, Table) else None
        self._frame = source.frame if isinstance(source, Table) else source
        self.name = self._table.name if self._table else "The table of trials"
        self.names = [str(name).strip().lower() for name in self._frame.columns]
        if self._frame.empty:
            raise InputError(f"{self.name} has no rows. Give a row for each trial.")

    def require(self, names: Sequence[str]) -> None:
        if missing := [name for name in names if name.strip().lower() not in self.names]:
            found = listed(map(str, self._frame.columns), most=30)
            raise InputError(
                f"{self.name} has no column {missing[0]!r}, only {found}. Add it, or correct its name."
            )

    def refuse(self, bad: Mask, name: str, remedy: str) -> None:
        if bad.any():
            row = int(bad.argmax())
            raise InputError(f"{self._place(row)}: {name} is {self._shown(name, row)}. {remedy}")

    def text(self, name: str, tidy: Callable[[str], str] = str) -> pd.Categorical:
        """Categories are in the order of their first rows; a blank is ""."""
        if name.strip().lower() not in self.names:
            codes, values = np.zeros(len(self._frame), np.intp), pd.Index([""])
        else:
            codes, values = pd.factorize(self._column(name), use_na_sentinel=False)
        typed = [_as_text(value) for value in values.tolist()]
        if typed == ["NA"]:  # how R writes an empty column
            typed = [""]
        merged, texts = pd.factorize(pd.Index([tidy(text) for text in typed], dtype=str))
        return pd.Categorical.from_codes(merged[codes], texts)

    def kinds(self, name: str) -> pd.Categorical:
        """As `text`, with values that differ only in spelling taken as one."""
        typed = self.text(name).categories.tolist()
        return self.text(name, dict(zip(typed, unify_spellings(typed), strict=True)).__getitem__)

    def filled(self, name: str, tidy: Callable[[str], str] = str) -> pd.Categorical:
        values = self.text(name, tidy)
        self.refuse(np.asarray(values == ""), name, "Fill it in, or remove the row.")
        return values

    def choice(self, name: str, codes: Mapping[str, int], remedy: str, other: int = -1) -> Codes:
        """A blank is 0. A value that has no code is refused, unless there is one for any `other`."""
        values = self.text(name, str.lower)
        known = {"": 0, "na": 0, **codes}
        chosen = np.array([known.get(value, other) for value in values.categories]).take(values.codes)
        self.refuse(chosen < 0, name, remedy)
        return chosen

    def shares(self, name: str) -> Floats:
        """Numbers from 0 to 1; a blank is NaN."""
        column = self._column(name)
        if not pd.api.types.is_numeric_dtype(column):
            texts = column.astype(str).fillna("")
            try:  # the quick way, for a column that a program wrote
                column = texts.mask(texts == "").astype("float64[pyarrow]")
            except pa.ArrowInvalid:
                column = parse_numbers(texts, self._place)
        values = column.to_numpy(dtype=float, na_value=np.nan)
        outside = (values < -ROUNDING) | (values > 1 + ROUNDING)
        self.refuse(outside, name, "Give a number from 0 to 1, such as 0.75, or leave it empty.")
        return values.clip(0, 1)

    def json_number(self, name: str, key: str, among: Mask) -> Floats:
        """One key's number in a column of JSON objects; NaN where it is absent, or the row is not `among`."""
        values = np.full(len(among), np.nan)
        if name in self.names and among.any():
            objects = pa.array(self._column(name)[among].astype(str))
            found = pc.extract_regex(objects, rf'"{key}": *(?P<n>\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)')
            values[among] = pc.struct_field(found, "n").cast(pa.float64()).to_numpy(zero_copy_only=False)
        return values

    def shared(self, name: str, codes: Codes, given: Mask, owner: Codes, remedy: str) -> Codes:
        """For each owner (such as an item), the one code that its `given` rows hold, or -1 if it has none."""
        rows = np.flatnonzero(given)
        first = first_rows(owner, rows)
        clashing = rows[codes[rows] != codes[first[owner[rows]]]]
        if len(clashing):
            row, other = int(clashing[0]), int(first[owner[clashing[0]]])
            problem = f"item {self._shown('item', row)} has the {name} {self._shown(name, row)}"
            problem += f", but {self._shown(name, other)} in {self._position(other)}"
            raise InputError(f"{self._place(row)}: {problem}. {remedy}")
        return np.where(first < 0, -1, codes[first])

    def _column(self, name: str) -> pd.Series[Any]:
        found = [index for index, known in enumerate(self.names) if known == name.strip().lower()]
        if len(found) > 1:  # such as an input's own `Group` beside our `group`
            found = [index for index in found if self._frame.columns[index] == name]
            if len(found) != 1:
                raise InputError(f"{self.name} has several columns named {name!r}. Rename all but one.")
        return self._frame.iloc[:, found[0]] if found else pd.Series(np.full(len(self._frame), np.nan))

    def _shown(self, name: str, row: int) -> str:
        text = _as_text(self._column(name).iloc[row])
        return listed([text]) if text else "empty"

    def _place(self, row: int) -> str:
        return f"{self.name}, {self._position(row)}"

    def _position(self, row: int) -> str:
        return self._table.position(row) if self._table else f"row {row + 1}"


def first_rows(owner: Codes, rows: Codes) -> Codes:
    """For each of the owners 0, 1, 2..., the first of the `rows` that is its own, or -1."""
    first = np.full(owner.max() + 1, -1)
    first[owner[rows[::-1]]] = rows[::-1]
    return first


def _as_text(value: Any) -> str:
    if isinstance(value, float) and value.is_integer():  # a column of whole numbers that has a gap
        return str(int(value))
    return "" if pd.isna(value) is True else unicodedata.normalize("NFC", str(value).strip())
