"""Reads the columns of a table of trials, whether they hold text or typed values."""

from collections.abc import Callable, Mapping, Sequence
from typing import NoReturn

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ablate.errors import InputError
from ablate.stats.intervals import ROUNDING, Codes, Floats

_NO_VALUE = ("", "na", "n/a", "nan", "null", "none")
_TRUTH = {"true": "1", "false": "0"}


class Columns:
    """Headers match whatever their case. An absent column reads as blanks. Rows are counted from 1."""

    def __init__(self, frame: pd.DataFrame, place: str) -> None:
        self._frame, self.place = frame, place
        self.names = [str(name).strip().lower() for name in frame.columns]

    def require(self, names: Sequence[str]) -> None:
        for name in names:
            if name.strip().lower() not in self.names:
                found = ", ".join(map(str, self._frame.columns)) or "none"
                raise InputError(
                    f"{self.place} have no column '{name}' (found: {found}). Add it, or correct its name."
                )

    def refuse(self, bad: NDArray[np.bool_], name: str, remedy: str) -> None:
        if bad.any():
            row = int(bad.argmax())
            self._fail(row, f"{name} is {self._shown(name, row)}", remedy)

    def text(self, name: str, tidy: Callable[[str], str] = str) -> pd.Categorical:
        """Categories are in the order of their first rows; a blank is ""."""
        codes, values = pd.factorize(self._column(name), use_na_sentinel=False)
        merged, texts = pd.factorize(
            pd.Index([tidy(_as_text(value)) for value in values.tolist()], dtype=str)
        )
        return pd.Categorical.from_codes(merged[codes], texts)

    def filled(self, name: str, tidy: Callable[[str], str] = str) -> pd.Categorical:
        values = self.text(name, tidy)
        self.refuse(np.asarray(values == ""), name, "Fill it in, or remove the row.")
        return values

    def choice(self, name: str, codes: Mapping[str, int], remedy: str) -> Codes:
        """A blank is 0."""
        values = self.text(name, str.lower)
        known = {**dict.fromkeys(_NO_VALUE, 0), **codes}
        chosen = np.array([known.get(value, -1) for value in values.categories], dtype=np.int64)[values.codes]
        self.refuse(chosen < 0, name, remedy)
        return chosen

    def shares(self, name: str) -> Floats:
        """Numbers from 0 to 1; a blank is NaN."""
        remedy = "Give a number from 0 to 1 with a decimal point, such as 0.75, or leave it empty."
        column = self._column(name)
        if not pd.api.types.is_numeric_dtype(column):
            text = column.astype(str).fillna("").str.strip().str.lower().replace(_TRUTH)
            column = pd.to_numeric(text, errors="coerce")
            self.refuse((column.isna() & ~text.isin(_NO_VALUE)).to_numpy(), name, remedy)
        values = column.to_numpy(dtype=float, na_value=np.nan)
        self.refuse((values < -ROUNDING) | (values > 1 + ROUNDING), name, remedy)
        return values.clip(0, 1)

    def shared(self, name: str, codes: Codes, given: NDArray[np.bool_], owner: Codes, remedy: str) -> Codes:
        """For each owner (such as an item), the one code that its `given` rows hold, or -1 if it has none."""
        rows = np.flatnonzero(given)
        first = np.full(owner.max() + 1, -1)
        first[owner[rows[::-1]]] = rows[::-1]
        clashing = rows[codes[rows] != codes[first[owner[rows]]]]
        if len(clashing):
            row, other = int(clashing[0]), int(first[owner[clashing[0]]])
            problem = f"item {self._shown('item', row)} has the {name} {self._shown(name, row)}"
            self._fail(row, f"{problem}, but {self._shown(name, other)} in row {other + 1}", remedy)
        return np.where(first < 0, -1, codes[first])

    def _column(self, name: str) -> "pd.Series[str]":
        found = [index for index, known in enumerate(self.names) if known == name.strip().lower()]
        if len(found) > 1:  # such as an input's own `Group` beside our `group`
            found = [index for index in found if self._frame.columns[index] == name]
            if len(found) != 1:
                raise InputError(f"{self.place} have several columns called '{name}'. Rename all but one.")
        return self._frame.iloc[:, found[0]] if found else pd.Series(np.full(len(self._frame), np.nan))

    def _shown(self, name: str, row: int) -> str:
        text = _as_text(self._column(name).iloc[row])
        return repr(text[:60]) if text else "empty"

    def _fail(self, row: int, problem: str, remedy: str) -> NoReturn:
        raise InputError(f"{self.place}, row {row + 1}: {problem}. {remedy}")


def _as_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():  # a column of whole numbers that has a gap
        return str(int(value))
    return "" if pd.isna(value) is True else str(value).strip()  # type: ignore[call-overload]
