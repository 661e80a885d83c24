"""Numbers as people and spreadsheets type them."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ablate.errors import InputError
from ablate.items.names import listed

NO_VALUE = ("", "na", "n/a", "#n/a", "<na>", "nan", "none", "null")
_NUMBER = r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:e[-+]?[0-9]+)?"
_THOUSANDS = r"[-+]?[1-9][0-9]{0,2},[0-9]{3}"


def parse_numbers(cells: pd.Series[str], place: Callable[[int], str]) -> pd.Series[float]:
    """NaN where a cell is empty or says NA. Any other cell that is no number is an error."""

    def refuse(bad: pd.Series[bool], problem: str) -> None:
        if bad.any():
            row = int(bad.argmax())
            raise InputError(f"{place(row)}: {listed([cells.iat[row]])} in column {cells.name!r} {problem}")

    texts = cells.str.strip().str.lower()
    if not texts.str.isascii().all():
        texts = texts.str.normalize("NFKC").str.replace("\u2212", "-")
    texts = texts.mask(texts == "true", "1").mask(texts == "false", "0")
    is_number = texts.str.fullmatch(_NUMBER)
    refuse(~is_number & ~texts.isin(NO_VALUE), "is not a number. Correct it, or leave the cell empty.")
    with_comma = texts.str.contains(",", regex=False)
    if with_comma.any():
        if texts[with_comma].str.fullmatch(_THOUSANDS).all():
            refuse(with_comma, "could hold a decimal or a thousands comma. Write it with a decimal point.")
        texts = texts.str.replace(",", ".")
    values = pd.Series(texts.where(is_number).astype("float64[pyarrow]"), dtype=float)
    refuse(values.abs() == np.inf, "is too large. Correct it, or leave the cell empty.")
    return values
