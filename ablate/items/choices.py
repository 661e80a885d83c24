"""The answers of multiple-choice items, and which of them each label means."""

import re
import string
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from ablate.errors import InputError
from ablate.items.columns import LabelAs
from ablate.items.formats.stored import as_text
from ablate.items.names import listed, value_key
from ablate.items.nested import members, unpacked
from ablate.items.table import Table

NO_LABEL = frozenset({"-", "-1"})  # as SNLI and Hugging Face datasets mark such a row


class AnswerChoices(NamedTuple):
    texts: Sequence[str]
    """With "" for an unused column, so that the others keep their places."""
    names: Sequence[str] = ()
    """What the file calls each: its column, or its key."""
    best: str = ""
    """The right answer, if the file scores the answers and one has the top score."""
    is_scored: bool = False

    @property
    def offered(self) -> tuple[str, ...]:
        return tuple(text for text in self.texts if text)


def read_choices(table: Table, names: Sequence[str], *, named: bool) -> list[AnswerChoices]:
    columns = [table.keys(name).tolist() for name in names]
    if len(columns) == 1:
        values = [unpacked(cell)[0] for cell in columns[0]]
        rows = list(map(_from_scores if all(map(_holds_scores, values)) else _from_value, values))
    else:
        # The numbers of a file's unnamed columns are not what its labels count.
        rows = [AnswerChoices(cells, names if named else ()) for cells in zip(*columns, strict=True)]
    for row, choices in enumerate(rows):
        if len(choices.offered) < 2:
            raise InputError(
                f"{table.place(row)}: there are no two answers in {listed(names)}. "
                'Give --choices a column for each answer, or one that holds a list such as ["yes", "no"].'
            )
    return rows


def _holds_scores(value: object) -> bool:
    """As in BIG-bench: {"wool": 0, "iron": 1}. Parquet gives every row the keys of all, with null."""
    return isinstance(value, dict) and all(
        score is None or (isinstance(score, int | float) and 0 <= score <= 1) for score in value.values()
    )


def _from_scores(value: Mapping[str, float | None]) -> AnswerChoices:
    scores = {as_text(text).strip(): score for text, score in value.items() if score is not None}
    best = [text for text, score in scores.items() if score == max(scores.values())]
    return AnswerChoices(list(scores), best=best[0] if len(best) == 1 else "", is_scored=True)


def _from_value(value: Any) -> AnswerChoices:
    names: Sequence[object] | None = None
    if isinstance(value, dict):
        in_lists = isinstance(value.get("text"), list)  # as ARC and CommonsenseQA have them
        value, names = (value["text"], value.get("label")) if in_lists else ([*value.values()], [*value])
    elif isinstance(value, list) and all(isinstance(answer, dict) and "text" in answer for answer in value):
        value, names = [answer["text"] for answer in value], [answer.get("label") for answer in value]
    if not isinstance(value, list | tuple) or any(isinstance(answer, dict | list) for answer in value):
        return AnswerChoices(())
    texts = [as_text(answer).strip() for answer in value]
    return AnswerChoices(texts, [as_text(name) for name in names or ()])


def _among(label: str, spellings: Sequence[str]) -> int | None:
    if label in spellings:
        return spellings.index(label)
    keys = [value_key(spelling) for spelling in spellings]
    return keys.index(value_key(label)) if keys.count(value_key(label)) == 1 else None


def _letter(label: str, _: AnswerChoices) -> int | None:
    found = re.fullmatch(r"\(?([a-z])\)?", value_key(label))
    return string.ascii_lowercase.index(found[1]) if found else None


def _number(label: str, first: int) -> int | None:
    key = value_key(label)
    return int(key) - first if re.fullmatch(r"[0-9]{1,4}", key) else None


_READINGS: Mapping[str, tuple[str, Callable[[str, AnswerChoices], int | None]]] = {
    "name": ("the answers' names", lambda label, choices: _among(label, choices.names)),
    "text": ("the answers' texts", lambda label, choices: _among(label, choices.texts)),
    "letter": ("letters", _letter),
    "from-0": ("numbers from 0", lambda label, _: _number(label, 0)),
    "from-1": ("numbers from 1", lambda label, _: _number(label, 1)),
}


def read_answers(
    table: Table, column: str, rows: Sequence[AnswerChoices], label_as: LabelAs | None
) -> list[str]:
    """Each row's right answer, or "" for none. One reading must fit all: a lone 1 may mean two answers."""
    labels = {}
    for row, label in enumerate(table.filled(column)):
        if label in rows[row].texts:
            labels[row] = label
        elif value_key(label) not in NO_LABEL:
            inside = members(label)
            labels[row] = str(inside["0"]) if list(inside) == ["0"] else label  # a list of one
    only = label_as or ("from-0" if column in table.class_names else None)
    readings = {
        key: {row: _answer(rows[row], read(label, rows[row])) for row, label in labels.items()}
        for key, (_, read) in _READINGS.items()
        if only in (None, key)
    }
    fitting = {key: answers for key, answers in readings.items() if all(answers.values())}
    if not fitting:
        key = max(readings, key=lambda key: sum(map(bool, readings[key].values())))
        row = next(row for row, answer in readings[key].items() if not answer)
        others = f", where labels are {_READINGS[key][0]}" if only or any(readings[key].values()) else ""
        raise InputError(
            f"{table.place(row)}: the label {listed([labels[row]])} is none of the answers "
            f"{listed(rows[row].offered)}{others}. Give its text, letter or number, alike in all rows."
        )
    first, answers = next(iter(fitting.items()))
    for key, other_answers in fitting.items():
        if first != "name" and other_answers != answers:
            raise InputError(
                f"{table.name}: the labels in {column!r} could be {_READINGS[first][0]} or "
                f"{_READINGS[key][0]}, which give different answers. "
                f"Say which with --label-as {first} or --label-as {key}."
            )
    return [answers.get(row, "") for row in range(len(rows))]


def _answer(choices: AnswerChoices, index: int | None) -> str:
    return choices.texts[index] if index is not None and 0 <= index < len(choices.texts) else ""
