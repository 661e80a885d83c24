"""CSV, TSV and plain text."""

import csv
import io
import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from ablate.encoded import open_text
from ablate.errors import InputError
from ablate.items.formats.stored import SEARCHED_ROWS, Changes, Expected, Stored, text_column
from ablate.items.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MAX_TEXT_LENGTH, require_within

_SEPARATORS = "\t;,|"  # tabs and semicolons first, as a comma may be part of a name
_NO_SEPARATOR = "\x1f"
_QUOTED = re.compile(r'"[^"]*"|["\']')
_OPENS_QUOTE = re.compile(r'(?:^|\t) *"')
_CELL = r'(?:"(?:[^"\r\n]|"")*"|[^",\r\n]*)'
_ROWS_OF_ONE_LINE = rf"^(?:{_CELL}[,\r\n])*{_CELL}$"
_CELLS_IN_CHUNK = 50_000
_QUOTE_CELLS = (
    'Put each cell that holds a quotation mark in quotation marks, and double those inside it ("").'
)


@dataclass(frozen=True)
class _Layout:
    lines_above: int
    separator: str
    padded: bool
    newline: str
    quoted: bool = True
    bare_inside: bool = False
    """A TSV file that quotes no cell. Its owner's reader may know no quoting, so little is quoted."""
    one_column: bool = False
    numbered: Sequence[str] = ()
    """The columns' names, if the file has no header."""


class _BadQuotes(InputError):
    pass


def read_plain(data: bytes, name: str, expected: Expected) -> Stored:
    """An item a line."""
    file = open_text(data, name)
    lines = [line.removesuffix("\n") for line in islice(file, MAX_ROWS + 1)]
    require_within(len(lines), MAX_ROWS, "lines", name)
    # Spreadsheets save tab-separated tables as .txt.
    tabbed = (line[:MAX_TEXT_LENGTH] for line in lines[:SEARCHED_ROWS] if "\t" in line)
    is_table = expected.headerless or any(expected.held_by(line.split("\t")) for line in tabbed)
    if is_table or not expected.held_by(["text"]):
        return read_delimited(data, name, expected)
    newline = "\r\n" if file.newlines == "\r\n" else "\n"

    def write(path: Path, changes: Changes) -> None:
        with path.open("w", encoding="utf-8", newline=newline) as out:
            out.writelines(_on_one_line(texts.get(0, lines[row])) + "\n" for row, texts in changes.items())

    column = text_column(lines, lambda row: f"{name}, line {row + 1}")
    return Stored(["text"], [column], "line", range(1, len(lines) + 1), write)


def read_delimited(data: bytes, name: str, expected: Expected) -> Stored:
    text = open_text(data, name, newline="")
    csv.field_size_limit(MAX_BYTES)  # a judge's thinking may be of any length
    top = list(islice(text, SEARCHED_ROWS + 1))
    layout = (_headerless_layout if expected.headerless else _layout)(top, name, expected)
    if layout.separator != "\t":
        return _read(text, name, layout)
    text.seek(0)
    layout = replace(layout, bare_inside=not any(map(_OPENS_QUOTE.search, text)))
    try:
        return _read(text, name, layout)
    except _BadQuotes:
        # TSV has two conventions. In GLUE's, a quotation mark is a character like any other.
        return _read(text, name, replace(layout, quoted=False))


def _rough_cells(line: str) -> list[str]:
    """Enough to recognise the header, before the separator is known."""
    return [cell.strip().strip('"') for cell in re.split(f"[{_SEPARATORS}]", line, maxsplit=MAX_COLUMNS)]


def _layout(lines: Sequence[str], name: str, expected: Expected) -> _Layout:
    rows = [_rough_cells(line[:MAX_TEXT_LENGTH]) for line in lines[:SEARCHED_ROWS]]
    above = expected.header_among(rows)
    if above is None:
        raise expected.missing(name, rows)
    require_within(len(rows[above]), MAX_COLUMNS, "columns", name)
    header = _QUOTED.sub("_", lines[above].rstrip("\r\n"))
    newline = "\r\n" if lines[above].endswith("\r\n") else "\n"
    if len(_rough_cells(header)) == 1:
        return _Layout(above, "," if name.lower().endswith(".csv") else "\t", False, newline, one_column=True)
    # The header alone is sniffed: prose below it is full of commas and apostrophes.
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    dialect = sniffer.sniff(header, _SEPARATORS)
    return _Layout(above, dialect.delimiter, dialect.skipinitialspace, newline)


def _headerless_layout(lines: Sequence[str], name: str, expected: Expected) -> _Layout:
    """The separator is the one that cuts the top rows into equal numbers of cells."""

    def widths(separator: str) -> list[int]:
        rows = list(filter(None, csv.reader(lines, delimiter=separator, skipinitialspace=True)))
        return [len(row) for row in (rows[:-1] if len(lines) > SEARCHED_ROWS else rows)] or [0]

    separator = "\t"
    if name.lower().endswith(".csv"):
        even = [each for each in _SEPARATORS if 1 < min(widths(each)) == max(widths(each))]
        separator = max(even, key=widths, default=",")
    width = widths(separator)[0]
    if separator == "\t":  # a bare quotation mark may have hidden some tabs
        width = max(width, lines[0].count("\t") + 1)
    newline = "\r\n" if lines[0].endswith("\r\n") else "\n"
    padded = separator != "\t" and lines[0].count(separator) == lines[0].count(separator + " ")
    return _Layout(0, separator, padded, newline, numbered=expected.checked(name, range(1, width + 1)))


def _rows(text: io.TextIOWrapper, name: str, layout: _Layout) -> Iterator[tuple[int, list[str]]]:
    """Each row from the header on, with the line on which it starts."""
    text.seek(0)
    reader = csv.reader(
        islice(text, layout.lines_above, None),
        # Where the semicolon separates, spreadsheets leave the commas of a single column unquoted.
        delimiter=_NO_SEPARATOR if layout.one_column and layout.separator == "," else layout.separator,
        skipinitialspace=layout.padded,
        quoting=csv.QUOTE_MINIMAL if layout.quoted else csv.QUOTE_NONE,
        strict=True,
    )
    line = first = layout.lines_above + 1
    try:
        for row in reader:
            yield line, row
            line = first + reader.line_num
    except csv.Error:
        raise _BadQuotes(
            f"{name}, line {line}: a quotation mark opens a cell but does not end it. {_QUOTE_CELLS}"
        ) from None


def _read(text: io.TextIOWrapper[io.BytesIO], name: str, layout: _Layout) -> Stored:
    rows = _rows(text, name, layout)
    header = layout.numbered or next(rows)[1]
    is_usual = text.encoding == "utf-8" and layout == _Layout(0, ",", False, layout.newline)
    positions: Sequence[int]
    if is_usual and (columns := regular_columns(text.buffer.getvalue(), header)):
        positions = range(2, 2 + len(columns[0]))
        require_within(len(positions), MAX_ROWS, "rows", name)
    else:
        columns, positions = _mended_columns(rows, header, name, layout)
    return Stored(header, columns, "line", positions, partial(_write, header, columns, layout))


def regular_columns(data: bytes, header: Sequence[str]) -> list[pa.ChunkedArray] | None:
    """A quick way, for large files of trials. None unless each line after the header is one whole row."""
    if b'"' in data:  # Arrow alone would accept stray quotes
        whole = pa.scalar(data, pa.large_binary())
        if not pc.match_substring_regex(whole, _ROWS_OF_ONE_LINE).as_py():
            return None
    names = [str(index) for index in range(len(header))]
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(data),
            arrow_csv.ReadOptions(column_names=names, skip_rows=1),
            arrow_csv.ParseOptions(ignore_empty_lines=False),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid:
        return None
    repeats_header = pc.any(pc.equal(table[0], header[0])).as_py()
    return None if repeats_header or not len(table) else table.columns


def _mended_columns(
    rows: Iterator[tuple[int, list[str]]], header: Sequence[str], name: str, layout: _Layout
) -> tuple[list[pa.ChunkedArray], Sequence[int]]:
    width = len(header)
    positions = array("q")
    cells: list[str] = []
    chunks: list[list[pa.Array]] = [[] for _ in header]

    def store() -> None:
        """Arrow holds text in a fraction of the memory that Python's strings take."""
        flat = pa.array(cells, pa.large_string())
        for index, column in enumerate(chunks):
            column.append(flat.take(np.arange(index, len(cells), width)))
        cells.clear()
        require_within(len(positions), MAX_ROWS, "rows", name)

    swallowed = None
    for line, row in rows:
        if layout.separator == "\t" and not swallowed and _could_be_rows(row, width):
            swallowed = line
        if len(row) != width:
            if not layout.quoted and len(row) < width and "".join(row).count('"') % 2:
                raise InputError(
                    f"{name}, line {line}: a cell in quotation marks runs over several lines, but other "
                    f"cells hold bare quotation marks. {_QUOTE_CELLS}"
                )
            if "".join(row[width:]).strip():
                raise InputError(
                    f"{name}, line {line} has {len(row)} cells, but the table has {width} columns. "
                    f"Put quotation marks around any cell that holds {layout.separator!r}."
                )
            row = (row + [""] * width)[:width]
        if width > 1 and row == header and not layout.numbered:  # files joined end to end
            continue
        cells += row
        positions.append(line)
        if len(cells) >= _CELLS_IN_CHUNK:
            store()
    if swallowed:
        raise InputError(
            f"{name}, line {swallowed}: quotation marks join several lines into one cell, though each line "
            f"looks like a row. {_QUOTE_CELLS} If it is one cell, save the file as CSV."
        )
    store()
    return [pa.chunked_array(column) for column in chunks], positions


def _could_be_rows(row: Sequence[str], width: int) -> bool:
    """Whether a TSV row that was read from several lines has a whole row's tabs on each."""
    joined = "\t".join(row)
    if width == 1 or joined.count("\t") < width:
        return False
    return all(line.count("\t") == width - 1 for line in re.split("[\r\n]+", joined))


def _write(
    header: Sequence[str], columns: Sequence[pa.ChunkedArray], layout: _Layout, path: Path, changes: Changes
) -> None:
    chosen = pa.array(list(changes), pa.int64())
    rows = zip(*(column.take(chosen).to_pylist() for column in columns), strict=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        if not layout.numbered:
            file.write(_line(header, layout))
        for row, texts in zip(rows, changes.values(), strict=True):
            file.write(_line([texts.get(index, cell) for index, cell in enumerate(row)], layout))


def _line(cells: Sequence[str], layout: _Layout) -> str:
    needs_quotes = (re.search(r'^"|[\t\r\n]', cell) for cell in cells)
    if not layout.quoted or (layout.bare_inside and not any(needs_quotes)):
        return "\t".join(_on_one_line(cell).replace("\t", " ") for cell in cells) + layout.newline
    # The csv module quotes only the line ends that it writes itself, so it is left to write both.
    line = io.StringIO(newline="")
    csv.writer(line, delimiter=layout.separator).writerow(cells)
    return line.getvalue().removesuffix("\r\n") + layout.newline


def _on_one_line(text: str) -> str:
    return re.sub(r"[\r\n]+", " ", text)
