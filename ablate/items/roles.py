"""The columns beside the texts: ids, clusters, groups and labels, a value for each row."""

from collections.abc import Sequence

from ablate.errors import InputError
from ablate.items.choices import Choices, right_answers
from ablate.items.names import unify_spellings
from ablate.items.table import Table

_WITHHELD = "-1"  # how Hugging Face datasets mark a row without a label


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


def read_labels(table: Table, column: str, choices: Sequence[Choices] | None) -> list[str] | None:
    typed = filled_values(table, column)
    if column in table.class_names and _WITHHELD in typed:
        if set(typed) == {_WITHHELD}:
            return None
        place = table.place(typed.index(_WITHHELD), column)
        raise InputError(f"{place} is -1, which means that it has no label. Remove the rows without one.")
    return right_answers(table, column, typed, choices) if choices else class_values(table, column)
