"""Parquet files and Hugging Face datasets."""

import json
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ablate.errors import InputError
from ablate.items.formats.header import Expected
from ablate.items.formats.stored import Changes, Stored, as_text, text_column
from ablate.items.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, require_within


def read_parquet(data: bytes, name: str, expected: Expected) -> Stored:
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        require_within(file.metadata.num_rows, MAX_ROWS, "rows", name)
        unpacked = sum(file.metadata.row_group(index).total_byte_size for index in range(file.num_row_groups))
        require_within(unpacked, MAX_BYTES, "bytes unpacked", name)
        table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{name} is not a readable Parquet file ({error}). Save it again.") from None
    return read_arrow(_with_range_index(table), name, expected)


def read_arrow(table: pa.Table, name: str, expected: Expected) -> Stored:
    require_within(table.num_columns, MAX_COLUMNS, "columns", name)
    if not expected.held_by(table.column_names):
        raise expected.missing(name, [table.column_names])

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

    columns = [column_as_text(column) for column in table.columns]
    return Stored(
        table.column_names,
        columns,
        "row",
        range(1, len(table) + 1),
        write,
        lambda row, column: table[column][row].as_py(),
        _class_names(table),
    )


def column_as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    plain = (pa.types.is_string, pa.types.is_large_string, pa.types.is_integer, pa.types.is_boolean)
    if any(is_type(column.type) for is_type in plain):
        return column.cast(pa.large_string()).fill_null("")
    return text_column([as_text(value) for value in column.to_pylist()])


def _with_range_index(table: pa.Table) -> pa.Table:
    """pandas stores an index such as 100, 101, 102 as a range alone, which no subset of the rows fits."""
    described = table.schema.pandas_metadata or {}
    index = next(iter(described.get("index_columns", ())), None)
    if not isinstance(index, dict) or index["name"] in (None, *table.column_names):
        return table
    name, values = str(index["name"]), range(index["start"], index["stop"], index["step"])
    if len(values) != len(table):  # rows were dropped since; pandas ignores the range then too
        return table
    column = {
        "name": name,
        "field_name": name,
        "pandas_type": "int64",
        "numpy_type": "int64",
        "metadata": None,
    }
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
