"""The answers of multiple-choice items, and which of them each label means."""

import ast
import json
import re
import string
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from ablate.errors import InputError
from ablate.items.formats.stored import as_text
from ablate.items.names import listed, value_key
from ablate.items.table import Table


class Choices(NamedTuple):
    texts: Sequence[str]
    """With "" for an unused column, so that the others keep their places."""
    names: Sequence[str] = ()
    """What the file calls each: its column, or its key."""

    @property
    def offered(self) -> tuple[str, ...]:
        return tuple(text for text in self.texts if text)


def read_choices(table: Table, names: Sequence[str]) -> list[Choices]:
    columns = [table.keys(name).tolist() for name in names]
    if len(columns) == 1:
        rows = [_from_cell(cell) for cell in columns[0]]
    else:
        rows = [Choices(cells, names) for cells in zip(*columns, strict=True)]
    for row, choices in enumerate(rows):
        if len(choices.offered) < 2:
            raise InputError(
                f"{table.place(row)}: there are no two answers in {listed(names)}. "
                'Give --choices a column for each answer, or one that holds a list such as ["yes", "no"].'
            )
    return rows


def _from_cell(cell: str) -> Choices:
    try:
        value = json.loads(cell)
    except (ValueError, RecursionError):
        try:
            value = ast.literal_eval(cell)  # how pandas saves a list in CSV
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return Choices(())
    names: Sequence[object] | None = None
    if isinstance(value, dict):
        in_lists = isinstance(value.get("text"), list)  # as ARC and CommonsenseQA have them
        value, names = (value["text"], value.get("label")) if in_lists else ([*value.values()], [*value])
    if not isinstance(value, list | tuple) or any(isinstance(answer, dict | list) for answer in value):
        return Choices(())
    return Choices([as_text(answer).strip() for answer in value], [as_text(name) for name in names or ()])


def _among(label: str, spellings: Sequence[str]) -> int | None:
    if label in spellings:
        return spellings.index(label)
    keys = [value_key(spelling) for spelling in spellings]
    return keys.index(value_key(label)) if keys.count(value_key(label)) == 1 else None


def _letter(label: str, _: Choices) -> int | None:
    found = re.fullmatch(r"\(?([a-z])\)?", value_key(label))
    return string.ascii_lowercase.index(found[1]) if found else None


def _number(label: str, first: int) -> int | None:
    key = value_key(label)
    return int(key) - first if re.fullmatch(r"[0-9]{1,4}", key) else None


_BY_NAME = "the answers' names"
_READINGS: Mapping[str, Callable[[str, Choices], int | None]] = {
    _BY_NAME: lambda label, choices: _among(label, choices.names),
    "the answers' texts": lambda label, choices: _among(label, choices.texts),
    "letters": _letter,
    "numbers from 0": lambda label, _: _number(label, 0),
    "numbers from 1": lambda label, _: _number(label, 1),
}


def right_answers(table: Table, column: str, labels: Sequence[str], rows: Sequence[Choices]) -> list[str]:
    """One reading must fit the whole file: row by row, a 1 could mean either of two answers."""
    readings = {
        name: [_answer(choices, read(label, choices)) for label, choices in zip(labels, rows, strict=True)]
        for name, read in _READINGS.items()
        if column not in table.class_names or name == "numbers from 0"
    }
    fitting = {name: answers for name, answers in readings.items() if all(answers)}
    if not fitting:
        name = max(readings, key=lambda name: sum(map(bool, readings[name])))
        row = readings[name].index("")
        others = f", where other labels are {name}" if any(readings[name]) else ""
        raise InputError(
            f"{table.place(row)}: the label {listed([labels[row]])} is none of the answers "
            f"{listed(rows[row].offered)}{others}. Give its text, letter or number, alike in all rows."
        )
    first, answers = next(iter(fitting.items()))
    for name, others_answers in fitting.items():
        if first != _BY_NAME and name != "letters" and others_answers != answers:
            raise InputError(
                f"{table.name}: the labels in {column!r} could be {first} or {name}, which give different "
                "answers. Write them as letters (A for the first answer)."
            )
    return answers


def _answer(choices: Choices, index: int | None) -> str:
    return choices.texts[index] if index is not None and 0 <= index < len(choices.texts) else ""
