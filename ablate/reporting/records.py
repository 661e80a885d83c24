"""Any list of records as a data frame, or as a table in a notebook."""

from collections.abc import Iterable, Mapping
from dataclasses import is_dataclass
from typing import Any

from pydantic_core import to_jsonable_python
lazy import pandas as pd


class Records[Record](list[Record]):
    """A list of dataclasses or dicts that a notebook shows as a table."""

    def to_frame(self) -> pd.DataFrame:
        return records_frame(self)

    def _repr_html_(self) -> str:
        # Without the classes, a notebook would typeset what stands between two dollar signs.
        return self.to_frame().to_html(max_rows=60, index=False, classes="tex2jax_ignore mathjax_ignore")


def records_frame(records: Iterable[Any]) -> pd.DataFrame:
    """A row for each record. A nested record becomes columns such as `before_estimate`."""
    frame = pd.DataFrame([_flat(record, "") for record in records])
    # A record that only some rows have leaves an empty column beside its own.
    nested = [name for name in frame.columns if frame.columns.str.startswith(f"{name}_").any()]
    return frame.drop(columns=[name for name in nested if frame[name].isna().all()])


def _flat(record: Any, prefix: str) -> dict[str, Any]:
    row: dict[str, Any] = {}
    for name, value in (record if isinstance(record, Mapping) else vars(record)).items():
        if is_dataclass(value) or isinstance(value, Mapping):
            row |= _flat(value, f"{prefix}{name}_")
        else:
            row[f"{prefix}{name}"] = to_jsonable_python(value) if isinstance(value, list | tuple) else value
    return row
