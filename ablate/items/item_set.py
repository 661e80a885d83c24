"""A test set: its items, and the way back to a file like the one they came from."""

import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from os import PathLike
from pathlib import Path

import pandas as pd

from ablate.errors import InputError
from ablate.items.columns import Columns
from ablate.items.gold import Gold, read_gold
from ablate.items.item import CHOICE, CONTROL, EXPERIMENTAL, Item, is_pair
from ablate.items.language import find_foreign
from ablate.items.limits import MAX_ITEMS, MAX_TEXT_LENGTH, require_within
from ablate.items.names import column_key, listed
from ablate.items.nested import Keys, leaves
from ablate.items.rows import Rows, item_rows, make_items
from ablate.items.table import Source, Table, read_table

_NAME_COLUMNS = "Name yours with --text-column, or with --control and --experimental."
_NO_HEADER = " If its first row is an item, also give --no-header, which names the columns 1, 2 and so on."
_MINUS_ONE = (
    "The label -1 was read as a class. If it marks rows with no gold label, write - in its place; "
    "if it is a class, name it, as in --label-name=-1=negative."
)
_MAY_LACK_HEADER = (".csv", ".tsv", ".txt", ".xlsx")


@dataclass(frozen=True)
class ItemSet:
    items: tuple[Item, ...]
    name: str
    sha256: str
    suffix: str
    ablated_fields: tuple[str, ...]
    set_aside: Mapping[str, int]
    """Reason -> how many items of the source are left out of the study for it."""
    notes: tuple[str, ...]
    """For the user to see: where those items are, and what was doubtful."""
    _gold: Gold = field(compare=False, repr=False)
    _fields: Mapping[str, str] = field(compare=False, repr=False)
    """Field -> column."""
    _rows: Mapping[str, Rows] = field(compare=False, repr=False)
    """By id."""

    def column(self, name: str) -> str:
        """The key in `Item.columns` for a column that the user named."""
        return self._gold.table.require(name)

    def write(
        self,
        path: Path,
        texts: Mapping[str, Mapping[str, str]],
        others: Mapping[str, Mapping[Keys, object]] | None = None,
        labels: Mapping[str, str | None] | None = None,
    ) -> None:
        """Write just these items (id -> field -> text), with `others` values and corrected `labels`."""
        table, items = self._gold.table, {item.id: item for item in self.items}
        changes: dict[int, dict[str | Keys, object]] = {}
        for item_id, new_texts in texts.items():
            item, label = items[item_id], (labels or {}).get(item_id)
            for name, column in self._fields.items():
                changed = changes.setdefault(row := self._rows[item_id].of(name), {})
                changed.update((others or {}).get(item_id, {}).items())
                changed.update(self._gold.cells(row, item, item.version(new_texts), label).items())
                if name in new_texts and new_texts[name] != table.frame[column].iat[row]:
                    changed[column] = new_texts[name]
        table.write(path, changes)


def read_items(
    source: Source,
    columns: Columns | None = None,
    *,
    sample: int | None = None,
    seed: int = 0,
    by: Sequence[str] = (),
    classes: Collection[str] = (),
    texts_only: bool = False,
    check_language: bool = True,
) -> ItemSet:
    """`by` names further columns that the items must hold, and `classes` labels that are known to be classes.

    With `texts_only`, the user can name no columns, and none is taken for a cluster, group, label or choices.
    """
    columns = columns or Columns()
    remedy = "Rename the columns." if texts_only else _NAME_COLUMNS
    if isinstance(source, str | PathLike) and Path(source).suffix.lower() in _MAY_LACK_HEADER:
        remedy += "" if columns.no_header or texts_only else _NO_HEADER
    table = _read_table(source, columns, remedy)
    for name in by:
        table.require(name)
    fields, ablated = _text_fields(table, columns)
    every = item_rows(table, columns)
    gold = Gold(table) if texts_only else read_gold(table, columns, is_pair(fields), classes)
    unlabelled = {rows: None for rows in every if gold.labels and not all(gold.labels[row] for row in rows)}
    usable = [rows for rows in every if rows not in unlabelled]
    count = min(sample or len(usable), len(usable))
    require_within(count, MAX_ITEMS, "items", table.name, "Take some of them with --sample.")
    picked = sorted(random.Random(seed).sample(usable, count), key=min)
    made = dict(zip(picked, make_items(gold, columns, fields, every, picked, texts_only), strict=True))

    checked = [(rows, name) for rows in picked for name in ablated or fields if check_language]
    foreign, doubts = find_foreign(
        [made[rows].texts[name] for rows, name in checked],
        table.name,
        lambda index: table.place(checked[index][0].of(checked[index][1]), fields[checked[index][1]]),
    )
    foreign_rows = dict.fromkeys(checked[index][0] for index in foreign)
    aside = {"no gold label": list(unlabelled), "not in English": list(foreign_rows)}
    items = tuple(item for rows, item in made.items() if rows not in foreign_rows)
    notes = (*(_set_aside(table, why, rows) for why, rows in aside.items() if rows), *doubts)
    if not gold.choices and set(gold.labels) == {"-1", "0", "1"} and "-1" not in classes:
        notes += (_MINUS_ONE,)
    if not items:
        raise InputError(f"No item is left to study. {' '.join(notes)}")
    if any(map(columns.names_choices, columns.ablate)):
        choice_fields = _choice_fields(gold)
        items, ablated = tuple(_with_choices(item, choice_fields) for item in items), ablated + choice_fields
    counts = {why: len(rows) for why, rows in aside.items() if rows}
    by_id = {item.id: rows for rows, item in made.items()}
    return ItemSet(items, table.name, table.sha256, table.suffix, ablated, counts, notes, gold, fields, by_id)


def read_rows(path: Path, columns: Columns) -> pd.DataFrame:
    """A test set's rows, with each value as its file stores it."""
    table = _read_table(path, columns, "Rename the columns.")
    rows = range(len(table.frame))
    return pd.DataFrame({title: [table.value(row, title) for row in rows] for title in table.frame.columns})


def _read_table(source: Source, columns: Columns, remedy: str) -> Table:
    expected = [list(shape.values()) for shape in _shapes(columns)]
    return read_table(source, expected, remedy=remedy, headerless=columns.no_header)


def _set_aside(table: Table, reason: str, items: Sequence[Rows]) -> str:
    places = [table.position(min(rows)) for rows in items[:5]]
    return (
        f"{len(items):,} {'item was' if len(items) == 1 else 'items were'} set aside ({reason}): "
        f"{table.name}, {', '.join(places)}{', ...' if len(items) > 5 else '.'}"
    )


def _shapes(columns: Columns) -> list[dict[str, str]]:
    """Field -> column name, for each kind of item that the options leave open."""
    pair = {CONTROL: columns.control or CONTROL, EXPERIMENTAL: columns.experimental or EXPERIMENTAL}
    single = {name: name for name in columns.text or ("text",)}
    if columns.control or columns.experimental:
        return [pair]
    if columns.text or columns.ablate or columns.choices or columns.pair_by:
        return [single]
    return [pair, single]


def _text_fields(table: Table, columns: Columns) -> tuple[dict[str, str], tuple[str, ...]]:
    """Field -> column, and the fields that are rewritten."""
    shapes = _shapes(columns)
    shape = next((shape for shape in shapes if all(map(table.column, shape.values()))), shapes[0])
    fields = {name: table.require(column) for name, column in shape.items()}
    if len(set(fields.values())) < len(fields):
        raise InputError(f"{table.name}: {listed(shape.values())} name one column twice. Name each once.")
    chosen = set(map(column_key, columns.ablate))
    ablated = tuple(name for name in fields if not chosen or column_key(name) in chosen)
    for name, column in fields.items():
        _check_texts(table, column, may_be_empty=name not in ablated)
    if columns.pair_by:
        ablated = (CONTROL, EXPERIMENTAL)
        fields = dict.fromkeys(ablated, *fields.values())
    if columns.context:
        if not is_pair(fields):
            raise InputError(
                "--context is for pairs. For other items, give that column with --text-column, "
                "and name the texts to rewrite with --ablate."
            )
        _check_texts(table, table.require(columns.context), may_be_empty=True)
    return fields, ablated


def _check_texts(table: Table, column: str, *, may_be_empty: bool) -> None:
    for row, text in enumerate(table.frame[column].tolist()):
        if not may_be_empty and not text.strip():
            raise InputError(f"{table.place(row, column)} is empty. Fill it in, or remove the row.")
        if len(text) > MAX_TEXT_LENGTH:
            require_within(len(text), MAX_TEXT_LENGTH, "characters", table.place(row, column))
        if not may_be_empty and (text[0] in "[{" or "\\x" in text) and not table.holds_text(row, column):
            raise _no_text(table, row, column)


def _no_text(table: Table, row: int, column: str) -> InputError:
    inside = [(len(text), keys) for keys, text in leaves(table.value(row, column)) if isinstance(text, str)]
    remedy = "Save it as UTF-8 text."
    if inside:
        remedy = f"Name a text inside it, as in --text-column {'.'.join((column, *max(inside)[1]))}"
    return InputError(f"{table.place(row, column)} holds a list, an object or bytes, not a text. {remedy}")


def _choice_fields(gold: Gold) -> tuple[str, ...]:
    name = gold.table.name
    if not gold.choices:
        raise InputError(f"{name} has no answer choices for --ablate choices. Name them with --choices.")
    if gold.choices[0].is_scored and gold.table.suffix == ".parquet":
        raise InputError(f"{name}: in Parquet, choices that are keys can't be changed. Save it as .jsonl.")
    return tuple(f"{CHOICE}{n + 1}" for n in range(max(len(row.offered) for row in gold.choices)))


def _with_choices(item: Item, fields: Sequence[str]) -> Item:
    """Every item gets the same fields, so some are empty where it has fewer choices than others."""
    return replace(item, texts={**item.texts, **dict(zip_longest(fields, item.choices, fillvalue=""))})
