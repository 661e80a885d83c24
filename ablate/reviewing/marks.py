"""One rater's filled sheet."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from ablate.errors import InputError
from ablate.items.limits import MAX_TEXT_LENGTH, require_within
from ablate.items.names import listed, value_key
from ablate.items.table import read_table
from ablate.reviewing.entries import (
    COMMENT,
    CORRECTION,
    CUES_GONE,
    FAITHFUL,
    KEY,
    LABEL_HOLDS,
    NEW_LABEL,
    REWRITE,
)

_ANSWERS = {
    "": None,
    **dict.fromkeys(("yes", "y", "true", "1"), True),
    **dict.fromkeys(("no", "n", "false", "0"), False),
}


@dataclass(frozen=True)
class RaterMark:
    """What one rater said of one rewrite; None for a question left open."""

    faithful: bool | None
    cues_gone: bool | None
    label_holds: bool | None
    correction: str
    comment: str
    place: str
    label: str = ""


def read_marks(path: Path, rewrites: Mapping[str, str]) -> dict[str, RaterMark]:
    """Key -> mark, for the rows that were rated. `rewrites` has the text for each of the run's keys."""
    table = read_table(path, [[KEY, FAITHFUL]], remedy="Use a sheet that `cue-ablate review` wrote.")
    names = (KEY, REWRITE, FAITHFUL, CUES_GONE, LABEL_HOLDS, NEW_LABEL, CORRECTION, COMMENT)
    columns = {name: table.keys(name).tolist() for name in names if table.column(name)}
    marks: dict[str, RaterMark] = {}
    for index in range(len(table.frame)):
        row, place = {name: values[index] for name, values in columns.items()}, table.place(index)
        faithful, cues_gone, label_holds = (
            _answer(row, name, place) for name in (FAITHFUL, CUES_GONE, LABEL_HOLDS)
        )
        key, correction, label = row[KEY].lower(), row.get(CORRECTION, ""), row.get(NEW_LABEL, "")
        if (faithful, cues_gone, label_holds) == (None, None, None) and not (correction or label):
            continue
        if key not in rewrites:
            raise InputError(
                f"{place}: the key {listed([key])} fits no rewrite of this run. Restore it if it was edited; "
                "otherwise use the run, with the same settings, from which the sheet was written."
            )
        if key in marks:
            raise InputError(f"{place} has the key of {marks[key].place}. Keep one file for each rater.")
        if REWRITE in row and _letters(row[REWRITE]) != _letters(rewrites[key]):
            raise InputError(
                f"{place}: this is not the rewrite that has this key. Restore it, and put any change "
                f"in the column {CORRECTION!r}."
            )
        require_within(len(correction), MAX_TEXT_LENGTH, "characters", place, "Shorten the correction.")
        if correction == unicodedata.normalize("NFC", rewrites[key].strip()):
            correction = ""
        marks[key] = RaterMark(
            faithful, cues_gone, label_holds, correction, row.get(COMMENT, ""), place, label
        )
    if not marks:
        raise InputError(
            f"{table.name} holds no ratings. Answer yes or no in {FAITHFUL!r}, and save the file."
        )
    return marks


def _answer(row: Mapping[str, str], column: str, place: str) -> bool | None:
    typed = row.get(column, "")
    if value_key(typed) not in _ANSWERS:
        raise InputError(
            f"{place}: {listed([typed])} in {column!r} is no answer. Write yes or no, or nothing."
        )
    return _ANSWERS[value_key(typed)]


def _letters(text: str) -> str:
    """What is left of a text however a spreadsheet saved it."""
    return re.sub("[^A-Za-z0-9]", "", unicodedata.normalize("NFC", text))
