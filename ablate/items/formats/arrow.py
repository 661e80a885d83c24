"""Tables that are held column by column: Parquet files, Hugging Face datasets and data frames."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ablate.errors import InputError
from ablate.items.formats.records import as_lines
from ablate.items.formats.stored import Changes, Expected, Stored, is_missing, text_column
from ablate.items.limits import MAX_BYTES, MAX_ROWS, require_within
from ablate.items.names import listed


def read_parquet(data: bytes, name: str, expected: Expected) -> Stored:
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        require_within(file.metadata.num_rows, MAX_ROWS, "rows", name)
        unpacked = sum(file.metadata.row_group(index).total_byte_size for index in range(file.num_row_groups))
        require_within(unpacked, MAX_BYTES, "bytes unpacked", name)
        table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{name} is not a readable Parquet file ({error}). Save it again.") from None
    return _read_arrow(_with_range_index(table), name, expected)


def read_dataset(dataset: Any, name: str, expected: Expected) -> Stored:
    if isinstance(dataset, Mapping):
        raise InputError(
            f"{name} has the splits {listed(map(str, dataset))}. Pass one, as in dataset['test']."
        )
    if not hasattr(dataset, "__len__"):
        raise InputError(f"{name} is a stream. Pass a part of it, as in list(dataset.take(1000)).")
    require_within(len(dataset), MAX_ROWS, "rows", name)
    table = dataset.with_format("arrow")[:].replace_schema_metadata(dataset.features.arrow_schema.metadata)
    return _read_arrow(table, name, expected)


def _read_arrow(table: pa.Table, name: str, expected: Expected) -> Stored:
    header = expected.checked(name, table.column_names)

    def write(path: Path, changes: Changes) -> None:
        try:
            chosen = table.take(pa.array(list(changes), pa.int64()))
        except pa.ArrowNotImplementedError:  # for the view types that Polars writes
            chosen = pa.concat_tables([table[:0], *(table.slice(row, 1) for row in changes)]).combine_chunks()
        for index in {index for texts in changes.values() for index in texts}:
            old = chosen.column(index).to_pylist()
            new = [texts.get(index, value) for texts, value in zip(changes.values(), old, strict=True)]
            column = chosen.field(index)
            chosen = chosen.set_column(index, column, pa.array(new, column.type))
        pq.write_table(chosen, path)

    def value(row: int, column: int) -> object:
        return table[column][row].as_py()

    columns = [_as_text(column, name) for column in table.columns]
    return Stored(header, columns, "row", range(1, len(table) + 1), write, value, _class_names(table))


def read_frame(frame: pd.DataFrame, name: str, expected: Expected) -> Stored:
    require_within(len(frame), MAX_ROWS, "rows", name)
    if not frame.columns.is_unique:
        repeated = listed(map(str, frame.columns[frame.columns.duplicated()]))
        raise InputError(f"{name} has several columns named {repeated}. Rename all but one.")
    named_index = all(level is not None and level not in frame.columns for level in frame.index.names)
    frame = frame.reset_index(drop=not named_index)
    header = expected.checked(name, frame.columns)

    def column(values: pd.Series[Any]) -> pa.ChunkedArray:
        if values.dtype.kind in "iufb" or values.dtype == "str":
            return _as_text(pa.table({"values": values})["values"], name)
        return text_column(values.tolist(), lambda row: f"{name}, row {row + 1}: {values.name!r}")

    def write(path: Path, changes: Changes) -> None:
        records = []
        for record, texts in zip(frame.take(list(changes)).to_dict("records"), changes.values(), strict=True):
            values = [None if is_missing(value) else value for value in record.values()]
            records.append({title: texts.get(at, values[at]) for at, title in enumerate(header)})
        path.write_text(as_lines(records), encoding="utf-8", newline="")

    columns = [column(frame[title]) for title in frame.columns]
    return Stored(header, columns, "row", range(1, len(frame) + 1), write, lambda row, at: frame.iat[row, at])


def _as_text(column: pa.ChunkedArray, name: str) -> pa.ChunkedArray:
    plain = (pa.types.is_string, pa.types.is_large_string, pa.types.is_integer, pa.types.is_boolean)
    if any(is_type(column.type) for is_type in plain):
        return column.cast(pa.large_string()).fill_null("")
    return text_column(column.to_pylist(), lambda row: f"{name}, row {row + 1}")


def _with_range_index(table: pa.Table) -> pa.Table:
    """pandas stores an index such as 100, 101, 102 as a range alone, which no subset of the rows fits."""
    described = table.schema.pandas_metadata or {}
    index = next(iter(described.get("index_columns", ())), None)
    if not isinstance(index, dict) or index["name"] in (None, *table.column_names):
        return table
    name, values = str(index["name"]), range(index["start"], index["stop"], index["step"])
    if len(values) != len(table):  # rows were dropped since; pandas ignores the range then too
        return table
    types = {"pandas_type": "int64", "numpy_type": "int64"}
    column = {"name": name, "field_name": name, **types, "metadata": None}
    described |= {"index_columns": [name], "columns": [*described["columns"], column]}
    metadata = table.schema.metadata | {b"pandas": json.dumps(described)}
    return table.append_column(name, pa.array(values, pa.int64())).replace_schema_metadata(metadata)


def _class_names(table: pa.Table) -> dict[str, list[str]]:
    described = json.loads((table.schema.metadata or {}).get(b"huggingface", "{}"))
    return {
        column: feature["names"]
        for column, feature in described.get("info", {}).get("features", {}).items()
        if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
    }
