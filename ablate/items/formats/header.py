"""Finding the row that names the columns."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ablate.errors import InputError
from ablate.items.names import column_key, listed

SEARCHED_ROWS = 100


@dataclass(frozen=True)
class Expected:
    """Alternative sets of column names, any of which marks the header."""

    alternatives: Sequence[Sequence[str]]
    remedy: str
    headerless: bool = False
    """The file has no such row, and its columns are named 1, 2 and so on."""

    def held_by(self, cells: Iterable[str]) -> bool:
        keys = set(map(column_key, cells))
        return any(
            all(not keys.isdisjoint(map(column_key, (name, name.partition(".")[0]))) for name in names)
            for names in self.alternatives
        )

    def numbered(self, place: str, width: int) -> list[str]:
        """The header of a file that has none."""
        header = [str(number) for number in range(1, width + 1)]
        if not self.held_by(header):
            raise self.missing(place, [header])
        return header

    def header_among(self, rows: Sequence[Sequence[str]]) -> int | None:
        index = next((index for index, row in enumerate(rows) if self.held_by(row)), None)
        if not index or not any(self.held_by([cell]) for cell in rows[index]):
            return index
        if all(name.isdigit() for names in self.alternatives for name in names):
            return None  # the user counts columns, and some cell happens to hold that number
        # In a table that lacks the column, a cell that says "text" is a value, not a column's name.
        width = len(rows[index])
        in_table = len(set(_filled(rows[0]))) == width > 2 and all(len(row) >= width for row in rows[:index])
        return None if in_table else index

    def missing(self, place: str, rows: Sequence[Sequence[str]]) -> InputError:
        filled = [cells for cells in map(_filled, rows) if cells]
        if not filled:
            return InputError(f"{place} is empty. Check that it was saved in full.")
        found = next((cells for cells in filled if len(cells) > 1), filled[0])
        wanted = ", or ".join(" and ".join(map(repr, names)) for names in self.alternatives)
        return InputError(f"{place} needs a column named {wanted}, but has {listed(found)}. {self.remedy}")


def _filled(row: Sequence[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]
