"""Numbers as people and spreadsheets type them."""

import math
import re
import unicodedata
from collections.abc import Callable

import numpy as np
import pandas as pd

from ablate.errors import InputError
from ablate.items.names import listed

_WORDS = dict.fromkeys(("", "na", "n/a", "#n/a", "<na>", "nan", "none", "null"), math.nan) | {
    "true": 1.0,
    "false": 0.0,
}
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def parse_numbers(cells: "pd.Series[str]", place: Callable[[int], str]) -> "pd.Series[float]":
    codes, distinct = cells.factorize()
    typed: list[str] = distinct.tolist()
    texts = [unicodedata.normalize("NFKC", cell).strip().lower().replace("\u2212", "-") for cell in typed]

    def refuse(index: int, problem: str) -> InputError:
        row = int(np.argmax(codes == index))
        return InputError(f"{place(row)}: {listed([typed[index]])} in column {cells.name!r} {problem}")

    values = np.empty(len(texts))
    for index, text in enumerate(texts):
        if text in _WORDS:
            values[index] = _WORDS[text]
        elif _NUMBER.fullmatch(text) and math.isfinite(number := float(text.replace(",", "."))):
            values[index] = number
        else:
            raise refuse(index, "is not a number. Correct it, or leave the cell empty.")
    with_comma = [index for index, text in enumerate(texts) if "," in text]
    if with_comma and all(_THOUSANDS.fullmatch(texts[index]) for index in with_comma):
        raise refuse(
            with_comma[0], "could hold a decimal or a thousands comma. Write it with a decimal point."
        )
    return pd.Series(values[codes], index=cells.index, name=cells.name)
