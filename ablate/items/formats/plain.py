"""Plain text: an item a line."""

from itertools import islice
from pathlib import Path

from ablate.encoded import encoded
from ablate.items.formats.delimited import read_delimited
from ablate.items.formats.header import SEARCHED_ROWS, Expected
from ablate.items.formats.stored import Changes, Stored, on_one_line, text_column
from ablate.items.limits import MAX_ROWS, MAX_TEXT_LENGTH, require_within

_HEADER = ("text",)


def read_plain(data: bytes, name: str, expected: Expected) -> Stored:
    file = encoded(data, name).open(newline=None)
    lines = [line.removesuffix("\n") for line in islice(file, MAX_ROWS + 1)]
    require_within(len(lines), MAX_ROWS, "lines", name)
    # Spreadsheets save tab-separated tables as .txt.
    tabbed = (line[:MAX_TEXT_LENGTH] for line in lines[:SEARCHED_ROWS] if "\t" in line)
    is_table = expected.headerless or any(expected.held_by(line.split("\t")) for line in tabbed)
    if is_table or not expected.held_by(_HEADER):
        return read_delimited(data, name, expected)
    newline = "\r\n" if file.newlines == "\r\n" else "\n"

    def write(path: Path, changes: Changes) -> None:
        with path.open("w", encoding="utf-8", newline=newline) as out:
            out.writelines(on_one_line(texts.get(0, lines[row])) + "\n" for row, texts in changes.items())

    return Stored(_HEADER, [text_column(lines)], "line", range(1, len(lines) + 1), write)
