"""JSON, JSON Lines and lists of dicts."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa

from ablate.encoded import open_text
from ablate.errors import InputError
from ablate.items.formats.stored import SEARCHED_ROWS, Changes, Expected, Stored, as_json, text_column
from ablate.items.limits import MAX_COLUMNS, MAX_ROWS, require_within
from ablate.items.names import listed

Record = Mapping[Any, Any]

_VALUE_START = re.compile(r"[^\s\ufeff]")


def as_lines(records: Sequence[Record]) -> str:
    return "".join(as_json(record) + "\n" for record in records)


def read_json(data: bytes, name: str, expected: Expected) -> Stored:
    """The content decides between JSON and JSON Lines: `datasets` saves the second as .json."""
    numbered = list(_values(open_text(data, name).read(), name))
    values = [value for _, value in numbered]
    document = values[0] if len(values) == 1 else None
    if isinstance(document, list):
        return read_records(document, name, expected, lambda records: as_json(records, 2) + "\n")
    if isinstance(document, dict) and (key := _key_of_records(document, name, expected)) is not None:
        return read_records(
            document[key], name, expected, lambda records: as_json(document | {key: records}, 2) + "\n"
        )
    return read_records(values, name, expected, lines=[line for line, _ in numbered])


def read_records(
    records: Sequence[Any],
    name: str,
    expected: Expected,
    dump: Callable[[Sequence[Record]], str] = as_lines,
    lines: Sequence[int] | None = None,
) -> Stored:
    require_within(len(records), MAX_ROWS, "rows", name)
    unit, positions = ("line", lines) if lines else ("record", range(1, len(records) + 1))
    keys: dict[Any, None] = {}
    for position, record in zip(positions, records, strict=True):
        if not isinstance(record, Mapping):
            raise InputError(
                f"{name}, {unit} {position} has no column names. "
                'Give each row as an object, such as {"text": "..."}.'
            )
        keys.update(dict.fromkeys(record))
        require_within(len(keys), MAX_COLUMNS, "columns", name)
    order = list(keys)
    header = expected.checked(name, order)

    def column(key: Any) -> pa.ChunkedArray:
        values = [record.get(key) for record in records]
        return text_column(values, lambda row: f"{name}, {unit} {positions[row]}: {key!r}")

    def write(path: Path, changes: Changes) -> None:
        changed = [
            {**records[row], **{order[at]: text for at, text in texts.items()}}
            for row, texts in changes.items()
        ]
        path.write_text(dump(changed), encoding="utf-8", newline="")

    columns = [column(key) for key in order]
    return Stored(header, columns, unit, positions, write, lambda row, at: records[row].get(order[at]))


def _values(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Each top-level value, with the line on which it starts."""
    decoder = json.JSONDecoder(strict=False)
    line, counted, end = 1, 0, 0
    while found := _VALUE_START.search(text, end):
        line += text.count("\n", counted, found.start())
        counted = found.start()
        require_within(line, MAX_ROWS, "lines", name)
        try:
            value, end = decoder.raw_decode(text, counted)
        except json.JSONDecodeError as error:
            start = f" in the value that starts on line {line}" if line != error.lineno else ""
            raise InputError(
                f"{name}, line {error.lineno}, column {error.colno} is not valid JSON ({error.msg}){start}. "
                "Correct it; JSON allows no comments, code fences or trailing commas."
            ) from None
        except RecursionError, ValueError:
            raise InputError(
                f"{name}, line {line}: a value is nested too deeply or is too long a number. Simplify it."
            ) from None
        yield line, value


def _key_of_records(document: Record, name: str, expected: Expected) -> str | None:
    """Where an object such as {"version": 2, "examples": [...]} keeps its rows."""
    plain = [key for key, value in document.items() if not isinstance(value, list | dict)]
    if expected.held_by(document):
        if plain or any("." in name for names in expected.alternatives for name in names):
            return None
        raise InputError(
            f"{name} is stored column by column. Save it row by row: in pandas, to_json(orient='records')."
        )
    lists = {
        key: [row for row in value[:SEARCHED_ROWS] if isinstance(row, dict)]
        for key, value in document.items()
        if isinstance(value, list)
    }
    keys: list[str] = [key for key, rows in lists.items() if any(map(expected.held_by, rows))]
    if len(keys) > 1:
        raise InputError(f"{name} has rows under each of {listed(keys)}. Save one in a file of its own.")
    return next(iter(keys or [key for key, rows in lists.items() if rows]), None)
