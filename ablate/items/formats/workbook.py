"""Excel workbooks."""

import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import iterparse

import openpyxl
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.cell_range import CellRange

from ablate.errors import InputError
from ablate.items.formats.stored import SEARCHED_ROWS, Changes, Expected, Stored, as_text, text_column
from ablate.items.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, require_within
from ablate.items.names import listed

MAX_CELL_LENGTH = 32_767

# What XML can't hold, and text that looks like the escape for it.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


class _Value(NamedTuple):
    value: Any
    number_format: str = "General"

    @property
    def text(self) -> str:
        if type(self.value) is int and re.fullmatch("0+", self.number_format):
            return str(self.value).zfill(len(self.number_format))  # the id that shows as 007
        return as_text(self.value)


_EMPTY = _Value(None)


def read_workbook(data: bytes, name: str, expected: Expected) -> Stored:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        require_within(sum(part.file_size for part in archive.infolist()), MAX_BYTES, "bytes unpacked", name)
        # openpyxl warns of each feature that it skips; only values matter here.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheet, above = _sheet_with_header(book.worksheets, name, expected)
            rows = list(islice(_rows(sheet), max(above, 0), MAX_ROWS))
        header = [] if expected.headerless else rows.pop(0)
        for merged in _merged_ranges(archive, sheet, above, name):
            _fill_down(rows, merged, first=above + 2)
    except InputError:
        raise
    except zipfile.BadZipFile, zlib.error, KeyError, OSError, SyntaxError, ValueError:
        raise InputError(f"{name} is not a readable workbook. Save it as .xlsx, with no password.") from None
    width = max(map(len, [header, *rows]))
    require_within(width, MAX_COLUMNS, "columns", name)
    for row in (header, *rows):
        row += [_EMPTY] * (width - len(row))
    title = sheet.title

    def write(path: Path, changes: Changes) -> None:
        out = openpyxl.Workbook(write_only=True)
        page = out.create_sheet(title)
        if not expected.headerless:
            page.append([_cell(page, *value) for value in header])
        for row, texts in changes.items():
            values = (_Value(texts[at]) if at in texts else old for at, old in enumerate(rows[row]))
            page.append([_cell(page, *value) for value in values])
        out.save(path)

    positions = range(above + 2, above + 2 + len(rows))
    texts = ([row[at].text for row in rows] for at in range(width))
    columns = [text_column(column, lambda row: f"{name}, row {positions[row]}") for column in texts]
    titles = expected.checked(name, range(1, width + 1) if expected.headerless else [v.text for v in header])
    return Stored(titles, columns, "row", positions, write, lambda row, at: rows[row][at].value)


def fits_in_cell(text: str) -> bool:
    return len(_escaped(text)) <= MAX_CELL_LENGTH


def text_cell(sheet: Any, text: str) -> Cell:
    """A cell that is never taken for a formula or an error, even after someone edits it."""
    if not fits_in_cell(text):
        raise InputError(
            f"The text {listed([text])} is over Excel's limit of {MAX_CELL_LENGTH:,} characters in a cell. "
            "Save the test set as CSV."
        )
    cell = WriteOnlyCell(sheet, _escaped(text))
    cell.data_type = "s"
    if text.startswith(("=", "+", "-", "@")):
        cell.quotePrefix = True
    return cell


def _escaped(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _cell(sheet: Any, value: Any, number_format: str) -> Cell:
    cell = text_cell(sheet, value) if isinstance(value, str) else WriteOnlyCell(sheet, value)
    cell.number_format = number_format
    return cell


def _rows(sheet: Any) -> Iterator[list[_Value]]:
    sheet.reset_dimensions()  # many programs state a wrong size
    for cells in sheet.iter_rows():
        row = [_value(cell) for cell in cells]
        while row and row[-1] is _EMPTY:
            row.pop()
        yield row


def _value(cell: Any) -> _Value:
    if cell.value is None:
        return _EMPTY
    return _Value(unescape(cell.value) if isinstance(cell.value, str) else cell.value, cell.number_format)


def _merged_ranges(archive: zipfile.ZipFile, sheet: Any, above: int, name: str) -> Iterator[CellRange]:
    """Also refuses formulas that were never calculated. openpyxl's streaming reader shows neither."""
    # Scripts save a formula with no value, or with 0 and a request to calculate it on opening.
    awaits_opening = b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    placeholders = ("", "0") if awaits_opening else ("",)
    for _, element in iterparse(archive.open(sheet._worksheet_path)):
        if element.tag.endswith("}mergeCell"):
            yield CellRange(element.attrib["ref"])
        elif element.tag.endswith("}row"):
            formulas = element.iterfind("*/{*}f/..") if int(element.get("r", MAX_ROWS)) > above else ()
            for cell in formulas:
                if cell.get("t") != "str" and cell.findtext("{*}v", "") in placeholders:
                    raise InputError(
                        f"{name}, row {element.get('r')}: the formula in {cell.get('r')} has no saved value. "
                        "Open the workbook in a spreadsheet program and save it, which calculates it."
                    )
            element.clear()


def _fill_down(rows: Sequence[list[_Value]], merged: CellRange, first: int) -> None:
    """A cell merged over several rows belongs to each of them. `first` is the number of `rows[0]`."""
    at = merged.min_col - 1
    covered = rows[merged.min_row - first : merged.max_row - first + 1] if merged.min_row >= first else ()
    for row in covered[1:]:
        if row and at < len(covered[0]):
            row.extend([_EMPTY] * (at + 1 - len(row)))
            row[at] = covered[0][at]


def _sheet_with_header(sheets: Sequence[Any], name: str, expected: Expected) -> tuple[Any, int]:
    """With the header's row, from 0; -1 for a sheet that is meant to have none."""
    tops = {
        sheet: [[value.text for value in row] for row in islice(_rows(sheet), SEARCHED_ROWS)]
        for sheet in sheets
        if sheet.sheet_state == "visible"
    }
    headers = ((sheet, expected.header_among(top)) for sheet, top in tops.items())
    found = [(sheet, above) for sheet, above in headers if above is not None]
    if expected.headerless:
        found = [(sheet, -1) for sheet, top in tops.items() if any(top)]
    if not found:
        raise expected.missing(name, [row for top in tops.values() for row in top])
    if len(found) > 1:
        titles = listed(sheet.title for sheet, _ in found)
        raise InputError(f"{name} has rows on each of the sheets {titles}. Save one in a file of its own.")
    return found[0]
