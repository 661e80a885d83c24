"""A quick way through a CSV file that has nothing to mend or refuse, as large files of trials are."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

_CELL = r'(?:"(?:[^"\r\n]|"")*"|[^",\r\n]*)'
_ROWS_OF_ONE_LINE = rf"^(?:{_CELL}[,\r\n])*{_CELL}$"


def regular_columns(data: bytes, header: Sequence[str]) -> list[pa.ChunkedArray] | None:
    """None unless each line after the header is one whole row. Arrow alone would accept stray quotes."""
    if b'"' in data:
        whole = pa.scalar(data, pa.large_binary())
        if not pc.match_substring_regex(whole, _ROWS_OF_ONE_LINE).as_py():
            return None
    names = [str(index) for index in range(len(header))]
    try:
        table = csv.read_csv(
            pa.py_buffer(data),
            csv.ReadOptions(column_names=names, skip_rows=1),
            csv.ParseOptions(ignore_empty_lines=False),
            csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return None
    repeats_header = pc.any(pc.equal(table[0], header[0])).as_py()
    return None if repeats_header or not len(table) else table.columns
