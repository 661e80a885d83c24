"""A test set's choices and labels, and how they are written back when either changes."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ablate.errors import InputError
from ablate.items.choices import NO_LABEL, AnswerChoices, read_answers, read_choices
from ablate.items.columns import Columns
from ablate.items.item import Item
from ablate.items.names import listed, value_key
from ablate.items.nested import members, replaced, respelled
from ablate.items.table import Table

_RARE = 0.05


@dataclass(frozen=True)
class Gold:
    table: Table
    choices: Sequence[AnswerChoices] = ()
    labels: Sequence[str] = ()
    """By row, as `choices` are. Either is empty if the test set has none."""
    choice_columns: Sequence[str] = ()
    label_column: str | None = None

    def cells(self, row: int, old: Item, new: Item, label: str | None) -> dict[str, object]:
        """The row's cells that change. `label` is a corrected one, as it reads among the `old` choices."""
        cells = self._relabelled(row, label) if label and label != old.label else {}
        edits = {value_key(a): b for a, b in zip(old.choices, new.choices, strict=True) if a != b}
        exact = dict(zip(old.choices, new.choices, strict=True))
        for column in filter(None, (*self.choice_columns, self.label_column) if edits else ()):
            value = cells.get(column, self.table.value(row, column))
            cells[column] = respelled(value, lambda t: exact.get(t) or edits.get(value_key(t), t))
        return cells

    def _relabelled(self, row: int, label: str) -> dict[str, object]:
        cells: dict[str, object] = {}
        if self.choices and self.choices[row].is_scored:
            value = self.table.value(row, column := self.choice_columns[0])
            scores = members(value)
            one, other = (next(k for k in scores if k.strip() == text) for text in (label, self.labels[row]))
            cells[column] = replaced(replaced(value, (one,), scores[other]), (other,), scores[one])
        if self.label_column:
            cells[self.label_column] = self._spelling(row, label, self.label_column)
        return cells

    def _spelling(self, row: int, label: str, column: str) -> object:
        """As the file writes such a label: a class's number, or a choice's text, letter or name."""
        if not self.choices:
            return self.table.value(self.labels.index(label), column)
        old, value = self.labels[row], self.table.value(row, column)
        as_text = respelled(value, lambda text: label if value_key(text) == value_key(old) else text)
        if str(as_text) != str(value) and len(old) > 1:
            return as_text
        own = self.choices[row]
        place, was = own.texts.index(label), own.texts.index(old)
        if str(value) in own.names:
            return type(value)(own.names[place])  # type: ignore[call-arg]
        if isinstance(value, int | float):
            return value + place - was
        if isinstance(value, str) and (found := re.fullmatch(r"(\W*)(?:([A-Za-z])|(\d+))(\W*)", value)):
            moved = chr(ord(found[2]) + place - was) if found[2] else int(found[3]) + place - was
            return f"{found[1]}{moved}{found[4]}"
        raise InputError(
            f"{self.table.place(row, column)}: can't write the corrected label {listed([label])} in this "
            "form. Clear the correction in the review sheet, which leaves the item out."
        )


def read_gold(table: Table, columns: Columns, is_pairs: bool, classes: Collection[str]) -> Gold:
    """The whole file decides how choices and labels are read, whichever items are picked."""
    names = columns.choices or (("choices",) if not is_pairs and table.find(None, "choices") else ())
    choices = read_choices(table, names, named=not columns.no_header) if names else []
    choice_columns = [table.require(name) for name in names]
    column = table.find(columns.label, *(() if is_pairs else ("label",)))
    if not choices:
        labels = _read_classes(table, column, classes) if column else []
    elif column and [column] != choice_columns:
        labels = read_answers(table, column, choices, columns.label_as)
    else:
        column, labels = None, [row.best for row in choices]
    return Gold(table, choices, labels if any(labels) else (), choice_columns, column)


def _read_classes(table: Table, column: str, named: Collection[str]) -> list[str]:
    """Each row's class, or "" if it has no gold label. The `named` ones are classes for certain."""
    labels = table.classes(column)
    keys = [value_key(label) for label in labels]
    found = set(keys)
    unlabelled = set(NO_LABEL) - set(map(value_key, named))
    if "+" in found:
        unlabelled.discard("-")
    # Beside 0 and 1, a rare -1 is a missing label, and a common one is the negative end of a scale.
    numbers = {key for key in found if key.removeprefix("-").isdigit()}
    is_common = keys.count("-1") > _RARE * len(keys)
    is_scale = numbers == {"-1", "1"} or (numbers == {"-1", "0", "1"} and is_common)
    if column not in table.class_names and (is_scale or "-2" in found):
        unlabelled.discard("-1")
    return ["" if key in unlabelled else label for label, key in zip(labels, keys, strict=True)]
