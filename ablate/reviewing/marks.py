"""One rater's filled sheet."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ablate.errors import InputError
from ablate.items.limits import MAX_TEXT_LENGTH, require_within
from ablate.items.names import listed, value_key
from ablate.items.table import read_table
from ablate.reviewing.entries import QUESTIONS, Column, Entry, Labels
from ablate.stats.results import ABLATED

_READ = (Column.KEY, Column.REWRITE, *QUESTIONS, Column.NEW_LABEL, Column.CORRECTION, Column.COMMENT)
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
    label: str

    def faults(self, arm: str) -> Iterator[str]:
        if self.faithful is False:
            yield "the rewrite is not faithful"
        if self.cues_gone is False and arm == ABLATED:  # other arms keep some cues on purpose
            yield "a cue is left"

    def correction_in(self, arm: str) -> str:
        """A rater can't know that an arm keeps cues on purpose, and may have only taken those out."""
        return "" if self.cues_gone is False and not any(self.faults(arm)) else self.correction


def read_marks(path: Path, entries: Mapping[str, Sequence[Entry]], labels: Labels) -> dict[str, RaterMark]:
    """Key -> mark, for the rows that were rated. `entries` has what each of the run's keys stands for."""
    remedy = "Use a sheet that `cue-ablate review` wrote."
    table = read_table(path, [[Column.KEY.value, Column.FAITHFUL.value]], remedy=remedy)
    columns = {name: table.keys(name.value).tolist() for name in _READ if table.column(name.value)}
    marks: dict[str, RaterMark] = {}
    for index in range(len(table.frame)):
        row, place = {name: values[index] for name, values in columns.items()}, table.place(index)
        faithful, cues_gone, label_holds = (_answer(row.get(name, ""), name, place) for name in QUESTIONS)
        key, correction = row[Column.KEY].lower(), row.get(Column.CORRECTION, "")
        label, comment = row.get(Column.NEW_LABEL, ""), row.get(Column.COMMENT, "")
        if (faithful, cues_gone, label_holds) == (None, None, None) and not (correction or label):
            continue
        if key not in entries:
            raise InputError(
                f"{place}: the key {listed([key])} fits no rewrite of this run. Restore it if it was edited; "
                "otherwise use the run, with the same settings, from which the sheet was written."
            )
        entry = entries[key][0]
        if key in marks:
            raise InputError(f"{place} has the key of {marks[key].place}. Keep one file for each rater.")
        if Column.REWRITE in row and _letters(row[Column.REWRITE]) != _letters(entry.rewrite):
            raise InputError(
                f"{place}: this is not the rewrite that has this key. Restore it, and put any change "
                f"in the column '{Column.CORRECTION}'."
            )
        require_within(len(correction), MAX_TEXT_LENGTH, "characters", place, "Shorten the correction.")
        if correction == unicodedata.normalize("NFC", entry.rewrite.strip()):
            correction = ""
        if label and (label := labels.corrected(entry.outcome, label, place)):
            label_holds = False  # to give another label is to say that the old one is lost
        marks[key] = RaterMark(faithful, cues_gone, label_holds, correction, comment, place, label)
    if not marks:
        raise InputError(
            f"{table.name} holds no ratings. Answer yes or no in '{Column.FAITHFUL}', and save the file."
        )
    return marks


def _answer(typed: str, column: Column, place: str) -> bool | None:
    if value_key(typed) not in _ANSWERS:
        raise InputError(
            f"{place}: {listed([typed])} in '{column}' is no answer. Write yes or no, or nothing."
        )
    return _ANSWERS[value_key(typed)]


def _letters(text: str) -> str:
    """What is left of a text however a spreadsheet saved it."""
    return re.sub("[^A-Za-z0-9]", "", unicodedata.normalize("NFC", text))
