"""Which rows make each item, and what the columns beside its texts say of it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ablate.batching import grouped
from ablate.errors import InputError
from ablate.items.columns import Columns
from ablate.items.gold import Gold
from ablate.items.item import EXPERIMENTAL, Item
from ablate.items.names import listed, value_key
from ablate.items.table import Table


class Rows(NamedTuple):
    """Where an item is. The two differ only for a pair that is stored one side a row."""

    control: int
    experimental: int

    def of(self, field: str) -> int:
        return self.experimental if field == EXPERIMENTAL else self.control


def item_rows(table: Table, columns: Columns) -> list[Rows]:
    """In the file's order."""
    if not (columns.pair_by and columns.side and (experimental := columns.experimental_side)):
        return [Rows(row, row) for row in range(len(table.frame))]
    members = grouped((pair, row) for row, pair in enumerate(table.filled(columns.pair_by)))
    sides = table.classes(columns.side)
    marked = {side for side in set(sides) if value_key(side) == value_key(experimental)}
    if not marked:
        raise InputError(
            f"{table.name}: no row's side is {experimental!r}. "
            f"Give --experimental-side one of {listed(dict.fromkeys(sides))}."
        )
    for pair, rows in members.items():
        if sorted(sides[row] in marked for row in rows) != [False, True]:
            raise InputError(
                f"{table.place(rows[-1])}: pair {listed([pair])} has the sides "
                f"{listed(sides[row] for row in rows)}. It needs one {experimental!r} row and one other."
            )
    return [Rows(*sorted(rows, key=lambda row: sides[row] in marked)) for rows in members.values()]


def make_items(
    gold: Gold,
    columns: Columns,
    fields: Mapping[str, str],
    every: Sequence[Rows],
    picked: Sequence[Rows],
    texts_only: bool,
) -> list[Item]:
    """An item for each of `picked`, though `every` one is checked. `fields` is field -> column."""
    table = gold.table

    def agreed(column: str, values: Sequence[str]) -> Sequence[str]:
        for rows in every:
            if values[rows.control] != values[rows.experimental]:
                raise InputError(
                    f"{table.place(max(rows), column)} differs from the pair's other side, on "
                    f"{table.position(min(rows))}. Give both sides one value, or name another column."
                )
        return values

    ids: Sequence[str] = [str(row + 1) for row in range(len(table.frame))]
    if column := table.find(columns.id or columns.pair_by, "id"):
        ids = agreed(column, table.filled(column))
        _require_unique(table, ids, every)
    column = None if texts_only else table.find(columns.cluster, "template")
    clusters = agreed(column, table.filled(column)) if column else ids
    column = None if texts_only else table.find(columns.group, "illusion", "group")
    groups = agreed(column, table.classes(column)) if column else ()
    labels = agreed(columns.label, gold.labels) if gold.labels and columns.label else gold.labels
    context = table.find(columns.context)
    if context:
        agreed(context, table.frame[context].tolist())

    wanted = sorted({row for rows in picked for row in rows})
    titles = table.frame.columns.tolist()
    values = zip(*(table.frame[title].take(wanted).tolist() for title in titles), strict=True)
    records = {row: dict(zip(titles, cells, strict=True)) for row, cells in zip(wanted, values, strict=True)}

    def item(rows: Rows) -> Item:
        row = rows.control
        return Item(
            id=ids[row],
            texts={name: records[rows.of(name)][column] for name, column in fields.items()},
            cluster=clusters[row],
            group=groups[row] if groups else None,
            label=labels[row] if labels else None,
            choices=gold.choices[row].offered if gold.choices else (),
            columns=_merged(records[row], records[rows.experimental]),
            context=records[row][context] if context else "",
        )

    return list(map(item, picked))


def _require_unique(table: Table, ids: Sequence[str], every: Sequence[Rows]) -> None:
    first_rows: dict[str, int] = {}
    for row in map(min, every):
        if (first := first_rows.setdefault(ids[row], row)) != row:
            raise InputError(
                f"{table.place(row)}: the id {listed([ids[row]])} is also on {table.position(first)}. "
                "Give each item its own, or name a column with --id."
            )


def _merged(control: dict[str, str], experimental: dict[str, str]) -> dict[str, str]:
    """Where a pair's two rows differ, a column holds both values."""
    if control is experimental:
        return control
    return {title: " / ".join(dict.fromkeys((control[title], experimental[title]))) for title in control}
