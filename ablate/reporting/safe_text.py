"""Users' text stays text in a terminal and in a spreadsheet."""

import re

lazy import pandas as pd

# Control characters start terminal escapes; the direction marks reorder what is around them;
# a lone surrogate cannot be written at all.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# Apostrophes that are there already get one more, so that the guard can be taken off again.
_FORMULA = r"'*(?:[=@\t\r]|[+-](?![0-9]*\.?[0-9]*$))"


def visible(text: str) -> str:
    """`text` with its control characters spelt out. Print it as `Text`, or with markup off."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def for_spreadsheet(frame: pd.DataFrame) -> pd.DataFrame:
    """A spreadsheet would run a text that begins like a formula, so it gets an apostrophe in front."""
    return _replaced(frame, "'=+-@\t\r", f"^({_FORMULA})", r"'\1")


def from_spreadsheet(frame: pd.DataFrame) -> pd.DataFrame:
    """Undoes `for_spreadsheet`."""
    return _replaced(frame, "'", f"^'({_FORMULA})", r"\1")


def _replaced(frame: pd.DataFrame, openings: str, pattern: str, replacement: str) -> pd.DataFrame:
    """Most columns hold no such text, and a look at their first characters is much the quicker."""
    frame = frame.copy(deep=False)
    for name, column in frame.select_dtypes(["object", "str"]).items():
        if column.astype("str").str.startswith(tuple(openings)).any():
            frame[name] = column.replace(pattern, replacement, regex=True)
    return frame.rename(columns=lambda name: re.sub(pattern, replacement, name))
