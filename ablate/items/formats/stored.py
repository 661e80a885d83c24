"""What every format gives: its cells as text, and a way to write rows back."""

import datetime
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

Changes = Mapping[int, Mapping[int, Any]]
"""The rows to write, in order, each with its new values: row -> column -> value."""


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


def text_column(texts: Sequence[str]) -> pa.ChunkedArray:
    return pa.chunked_array([pa.array(texts, pa.large_string())])


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, bytes):  # older programs store Parquet's text so
        return value.decode(errors="backslashreplace")
    if isinstance(value, list | tuple | dict | np.ndarray):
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


def on_one_line(text: str) -> str:
    return re.sub(r"[\r\n]+", " ", text)
