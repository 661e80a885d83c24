"""The columns beside the texts: ids, clusters, groups and labels, a value for each row."""

from collections.abc import Collection, Sequence

from ablate.errors import InputError
from ablate.items.choices import AnswerChoices, right_answers
from ablate.items.columns import LabelAs
from ablate.items.names import unify_spellings, value_key
from ablate.items.nested import members
from ablate.items.table import Table

_NO_LABEL = frozenset({"-", "-1"})  # as SNLI and Hugging Face datasets mark such a row
_RARE = 0.05


def column_for(table: Table, named: str | None, *usual: str) -> str | None:
    """The column that the user named, or else the first of the usual ones that holds anything."""
    if named:
        return table.require(named)
    present = filter(None, map(table.column, usual))
    return next((column for column in present if table.keys(column).ne("").any()), None)


def filled_values(table: Table, name: str) -> list[str]:
    values = table.keys(name).tolist()
    if "" in values:
        place = table.place(values.index(""), table.require(name))
        raise InputError(f"{place} is empty. Fill it in, or remove the row.")
    return values


def class_values(table: Table, name: str) -> list[str]:
    """One spelling for each class, and its name where a dataset stores a number."""
    names = {str(number): text for number, text in enumerate(table.class_names.get(table.require(name), ()))}
    return unify_spellings([names.get(value, value) for value in filled_values(table, name)])


def read_classes(table: Table, column: str, named: Collection[str]) -> list[str]:
    """Each row's class, or "" if it has no gold label. The `named` ones are classes for certain."""
    labels = class_values(table, column)
    keys = [value_key(label) for label in labels]
    found = set(keys)
    unlabelled = set(_NO_LABEL) - set(map(value_key, named))
    if "+" in found:
        unlabelled.discard("-")
    # Beside 0 and 1, a rare -1 is a missing label, and a common one is the negative end of a scale.
    numbers = {key for key in found if key.removeprefix("-").isdigit()}
    is_scale = numbers == {"-1", "1"} or (
        numbers == {"-1", "0", "1"} and keys.count("-1") > _RARE * len(keys)
    )
    if column not in table.class_names and (is_scale or "-2" in found):
        unlabelled.discard("-1")
    return ["" if key in unlabelled else label for label, key in zip(labels, keys, strict=True)]


def read_answers(
    table: Table, column: str, choices: Sequence[AnswerChoices], label_as: LabelAs | None
) -> list[str]:
    """The text of each row's right answer, or "" if it has no gold label."""
    labels = {}
    for row, label in enumerate(filled_values(table, column)):
        if label not in choices[row].texts:
            if value_key(label) in _NO_LABEL:
                continue
            if list(inside := members(label)) == ["0"]:  # a list of one
                label = str(inside["0"])
        labels[row] = label
    answers = right_answers(table, column, labels, choices, label_as)
    return [answers.get(row, "") for row in range(len(choices))]
