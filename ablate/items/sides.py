"""Joining pairs that are stored one side a row."""

from ablate.errors import InputError
from ablate.items.names import listed, value_key
from ablate.items.table import Table


def join_sides(table: Table, pairs: list[str], sides: list[str], experimental: str) -> list[tuple[int, int]]:
    """The control's and the experimental side's row for each pair, given each row's pair and side."""
    marked = {side for side in set(sides) if value_key(side) == value_key(experimental)}
    if not marked:
        raise InputError(
            f"{table.name}: no row's side is {experimental!r}. "
            f"Give --experimental-side one of {listed(dict.fromkeys(sides))}."
        )
    members: dict[str, list[int]] = {}
    for row, pair in enumerate(pairs):
        members.setdefault(pair, []).append(row)
    joined = []
    for pair, rows in members.items():
        if sorted(sides[row] in marked for row in rows) != [False, True]:
            raise InputError(
                f"{table.place(rows[-1])}: pair {listed([pair])} has the sides "
                f"{listed(sides[row] for row in rows)}. It needs one {experimental!r} row and one other."
            )
        first, second = rows
        joined.append((second, first) if sides[first] in marked else (first, second))
    return joined
