"""A test set: its items, and the way back to a file like the one they came from."""

import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress, zip_longest
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from ablate.errors import InputError
from ablate.items.choices import AnswerChoices
from ablate.items.columns import Columns
from ablate.items.gold import Gold, read_gold
from ablate.items.item import CHOICE, CONTROL, EXPERIMENTAL, Item, is_pair
from ablate.items.language import find_foreign
from ablate.items.limits import MAX_ITEMS, MAX_TEXT_LENGTH, require_within
from ablate.items.names import column_key, listed
from ablate.items.nested import Keys, leaves
from ablate.items.roles import class_values, column_for, filled_values
from ablate.items.sides import join_sides
from ablate.items.table import Source, Table, read_table

_NAME_COLUMNS = "Name yours with --text-column, or with --control and --experimental."
_NO_HEADER = " If its first row is an item, also give --no-header, which names the columns 1, 2 and so on."
_MINUS_ONE = (
    "The label -1 was read as a class. If it marks rows with no gold label, write - in its place; "
    "if it is a class, name it, as in --label-name=-1=negative."
)
_MAY_LACK_HEADER = (".csv", ".tsv", ".txt", ".xlsx")


class _Cell(NamedTuple):
    row: int
    column: str


_Cells = Mapping[str, _Cell]
"""Where each field of one item is."""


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
    _table: Table = field(compare=False, repr=False)
    _cells: Mapping[str, _Cells] = field(compare=False, repr=False)
    _gold: Gold = field(compare=False, repr=False)

    @property
    def is_pairs(self) -> bool:
        return self.items[0].is_pair

    def column(self, name: str) -> str:
        """The key in `Item.columns` for a column that the user named."""
        return self._table.require(name)

    def write(
        self,
        path: Path,
        texts: Mapping[str, Mapping[str, str]],
        others: Mapping[str, Mapping[Keys, object]] | None = None,
        labels: Mapping[str, str | None] | None = None,
    ) -> None:
        """Write just these items (id -> field -> text), with `others` values and corrected `labels`."""
        items = {item.id: item for item in self.items}
        changes: dict[int, dict[str | Keys, object]] = {}
        for item_id, new_texts in texts.items():
            for name, (row, column) in self._cells[item_id].items():
                changed = changes.setdefault(row, {})
                changed.update((others or {}).get(item_id, {}).items())
                item, label = items[item_id], (labels or {}).get(item_id)
                changed.update(self._gold.cells(row, item, item.version(new_texts), label).items())
                if name in new_texts and new_texts[name] != self._table.frame[column].iat[row]:
                    changed[column] = new_texts[name]
        self._table.write(path, changes)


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
    if sample is not None and sample < 1:
        raise InputError(f"A sample of {sample} holds no items. Give --sample 1 or more.")
    shapes = _shapes(columns)
    remedy = _NAME_COLUMNS
    if isinstance(source, str | PathLike) and Path(source).suffix.lower() in _MAY_LACK_HEADER:
        remedy += "" if columns.no_header else _NO_HEADER
    table = read_table(
        source,
        [list(shape.values()) for shape in shapes],
        remedy="Rename the columns." if texts_only else remedy,
        headerless=columns.no_header,
    )
    for name in by:
        table.require(name)
    shape = next((shape for shape in shapes if all(map(table.column, shape.values()))), shapes[0])
    fields = _text_columns(table, shape)
    chosen = set(map(column_key, columns.ablate))
    ablated = tuple(name for name in fields if not chosen or column_key(name) in chosen)
    for name, column in fields.items():
        _check_texts(table, column, may_be_empty=name not in ablated)
    layout = _layout(table, columns, fields)
    if columns.pair_by:
        ablated = (CONTROL, EXPERIMENTAL)

    if columns.context and not is_pair(layout[0]):
        raise InputError(
            "--context is for pairs. For other items, give that column with --text-column, "
            "and name the texts to rewrite with --ablate."
        )
    gold = Gold(table) if texts_only else read_gold(table, columns, is_pair(layout[0]), classes)
    choices, labels = gold.choices, gold.labels
    unlabelled = [bool(labels and not all(labels[row] for row, _ in cells.values())) for cells in layout]
    usable = [index for index, lacks_label in enumerate(unlabelled) if not lacks_label]
    count = min(sample or len(usable), len(usable))
    require_within(count, MAX_ITEMS, "items", table.name, "Take some of them with --sample.")
    picked = sorted(random.Random(seed).sample(usable, count))
    items = _items(table, columns, layout, picked, choices, labels, texts_only)
    cells = {item.id: layout[index] for item, index in zip(items, picked, strict=True)}
    checked = [(item, name) for item in items for name in ablated or fields if check_language]
    foreign = find_foreign(
        [item.texts[name] for item, name in checked],
        table.name,
        lambda index: table.place(*cells[checked[index][0].id][checked[index][1]]),
    )
    foreign_cells = {checked[index][0].id: cells[checked[index][0].id] for index in foreign.plain}
    aside = {
        "no gold label": list(compress(layout, unlabelled)),
        "not in English": list(foreign_cells.values()),
    }
    items = tuple(item for item in items if item.id not in foreign_cells)
    notes = (*(_set_aside(table, why, rows) for why, rows in aside.items() if rows), *foreign.doubts)
    if not choices and set(labels or ()) == {"-1", "0", "1"} and "-1" not in classes:
        notes += (_MINUS_ONE,)
    if not items:
        raise InputError(f"No item is left to study. {' '.join(notes)}")
    if any(map(columns.names_choices, columns.ablate)):
        choice_fields = _choice_fields(gold)
        items, ablated = tuple(_with_choices(item, choice_fields) for item in items), ablated + choice_fields
    counts = {why: len(rows) for why, rows in aside.items() if rows}
    return ItemSet(items, table.name, table.sha256, table.suffix, ablated, counts, notes, table, cells, gold)


def read_rows(path: Path, columns: Columns) -> pd.DataFrame:
    """A test set's rows, with each value as its file stores it."""
    table = read_table(
        path, [list(shape.values()) for shape in _shapes(columns)], headerless=columns.no_header
    )
    rows = range(len(table.frame))
    return pd.DataFrame({title: [table.value(row, title) for row in rows] for title in table.frame.columns})


def _set_aside(table: Table, reason: str, items: Sequence[_Cells]) -> str:
    places = [table.position(min(cells.values()).row) for cells in items[:5]]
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


def _text_columns(table: Table, shape: Mapping[str, str]) -> dict[str, str]:
    fields = {name: table.require(column) for name, column in shape.items()}
    if len(set(fields.values())) < len(fields):
        raise InputError(f"{table.name}: {listed(shape.values())} name one column twice. Name each once.")
    return fields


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


def _layout(table: Table, columns: Columns, fields: Mapping[str, str]) -> list[_Cells]:
    if not (columns.pair_by and columns.side and columns.experimental_side):
        rows = range(len(table.frame))
        return [{name: _Cell(row, column) for name, column in fields.items()} for row in rows]
    (column,) = fields.values()
    pairs, sides = filled_values(table, columns.pair_by), class_values(table, columns.side)
    return [
        {CONTROL: _Cell(control, column), EXPERIMENTAL: _Cell(experimental, column)}
        for control, experimental in join_sides(table, pairs, sides, columns.experimental_side)
    ]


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


def _items(
    table: Table,
    columns: Columns,
    layout: Sequence[_Cells],
    picked: Sequence[int],
    choices: Sequence[AnswerChoices],
    labels: Sequence[str],
    texts_only: bool,
) -> tuple[Item, ...]:
    """The whole file is checked, whichever items are picked."""
    item_rows = [sorted({cell.row for cell in cells.values()}) for cells in layout]

    def per_item(column: str, values: Sequence[str]) -> list[str]:
        for rows in item_rows:
            if values[rows[0]] != values[rows[-1]]:
                raise InputError(
                    f"{table.place(rows[-1], column)} differs from the pair's other side, on "
                    f"{table.position(rows[0])}. Give both sides one value, or name another column."
                )
        return [values[rows[0]] for rows in item_rows]

    def find(named: str | None, *usual: str) -> str | None:
        return column_for(table, named, *(() if texts_only else usual))

    ids = [str(number) for number in range(1, len(layout) + 1)]
    if column := column_for(table, columns.id or columns.pair_by, "id"):
        ids = per_item(column, filled_values(table, column))
        _require_unique(table, ids, item_rows)
    clusters = ids
    if column := find(columns.cluster, "template"):
        clusters = per_item(column, filled_values(table, column))
    groups = None
    if column := find(columns.group, "illusion", "group"):
        groups = per_item(column, class_values(table, column))

    if labels and columns.label:
        labels = per_item(columns.label, labels)

    contexts = None
    if columns.context:
        _check_texts(table, column := table.require(columns.context), may_be_empty=True)
        contexts = per_item(column, table.frame[column].tolist())

    wanted = [row for index in picked for row in item_rows[index]]
    titles = table.frame.columns.tolist()
    values = zip(*(table.frame[title].take(wanted).tolist() for title in titles), strict=True)
    records = {row: dict(zip(titles, cells, strict=True)) for row, cells in zip(wanted, values, strict=True)}
    return tuple(
        Item(
            id=ids[index],
            texts={name: records[row][column] for name, (row, column) in layout[index].items()},
            cluster=clusters[index],
            group=groups[index] if groups else None,
            label=labels[index] if labels else None,
            choices=choices[index].offered if choices else (),
            columns=_merged(
                [records[row] for row in dict.fromkeys(row for row, _ in layout[index].values())]
            ),
            context=contexts[index] if contexts else "",
        )
        for index in picked
    )


def _require_unique(table: Table, ids: Sequence[str], item_rows: Sequence[Sequence[int]]) -> None:
    first_rows: dict[str, int] = {}
    for item_id, (row, *_) in zip(ids, item_rows, strict=True):
        if first_rows.setdefault(item_id, row) != row:
            raise InputError(
                f"{table.place(row)}: the id {listed([item_id])} is also on "
                f"{table.position(first_rows[item_id])}. Give each item its own, or name a column with --id."
            )


def _merged(records: Sequence[dict[str, str]]) -> dict[str, str]:
    """Where a pair's two rows differ, a column holds both values, the control's first."""
    if len(records) == 1:
        return records[0]
    return {title: " / ".join(dict.fromkeys(record[title] for record in records)) for title in records[0]}
