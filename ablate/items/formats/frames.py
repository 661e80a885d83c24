"""pandas data frames."""

from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from ablate.errors import InputError
from ablate.items.formats.arrow import column_as_text
from ablate.items.formats.header import Expected
from ablate.items.formats.records import as_lines, checked_column
from ablate.items.formats.stored import Changes, Stored, is_missing
from ablate.items.limits import MAX_COLUMNS, MAX_ROWS, require_within
from ablate.items.names import listed


def read_frame(frame: pd.DataFrame, name: str, expected: Expected) -> Stored:
    require_within(len(frame), MAX_ROWS, "rows", name)
    require_within(len(frame.columns), MAX_COLUMNS, "columns", name)
    if not frame.columns.is_unique:
        repeated = listed(map(str, frame.columns[frame.columns.duplicated()]))
        raise InputError(f"{name} has several columns named {repeated}. Rename all but one.")
    named_index = all(level is not None and level not in frame.columns for level in frame.index.names)
    frame = frame.reset_index(drop=not named_index)
    header = [str(title) for title in frame.columns]
    if not expected.held_by(header):
        raise expected.missing(name, [header])

    def write(path: Path, changes: Changes) -> None:
        records = []
        for record, texts in zip(frame.take(list(changes)).to_dict("records"), changes.values(), strict=True):
            values = [None if is_missing(value) else value for value in record.values()]
            records.append({title: texts.get(at, values[at]) for at, title in enumerate(header)})
        path.write_text(as_lines(records), encoding="utf-8", newline="")

    columns = [_as_text(frame[title], name) for title in frame.columns]
    positions = range(1, len(frame) + 1)
    return Stored(header, columns, "row", positions, write, lambda row, column: frame.iat[row, column])


def _as_text(column: pd.Series[Any], name: str) -> pa.ChunkedArray:
    if column.dtype.kind in "iufb" or column.dtype == "str":
        return column_as_text(pa.table({"values": column})["values"])
    return checked_column(column.tolist(), lambda row: f"{name}, row {row + 1}: {column.name!r}")
