"""Prose and tables in a terminal. No line has trailing spaces, so that a report pastes cleanly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from rich.console import Console, ConsoleOptions
from rich.text import Text

GAP = 2
_READABLE_WIDTH = 120
_NARROWEST_COLUMN = 8


@dataclass(frozen=True)
class Wrapped:
    """Text that hangs after its prefix."""

    text: Text
    prefix: Text = field(default_factory=Text)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        indent = self.prefix.cell_len
        width = max(min(options.max_width, _READABLE_WIDTH) - indent, _NARROWEST_COLUMN)
        for index, line in enumerate(_lines(self.text, width, console)):
            yield Text.assemble(" " * indent if index else self.prefix, line)


@dataclass(frozen=True)
class Grid:
    """Unlike rich's table, it lets a row of one cell span the columns, and never cuts a figure."""

    rows: Sequence[Sequence[Text]]
    """The first is the header."""
    align: str

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text | Wrapped]:
        widths = self._widths(options.max_width)
        for index, row in enumerate(self.rows):
            if len(row) == 1:
                yield Wrapped(row[0])
                continue
            cells = (_lines(cell, width, console) for cell, width in zip(row, widths, strict=True))
            yield from (aligned(line, widths, self.align) for line in zip_longest(*cells, fillvalue=Text()))
            if index == 0:
                length = min(sum(widths) + GAP * (len(widths) - 1), options.max_width)
                yield Text(("-" if options.ascii_only else "─") * length, "dim")

    def _widths(self, room: int) -> list[int]:
        columns = zip(*(row for row in self.rows if len(row) > 1), strict=True)
        widths = [min(max(cell.cell_len for cell in column), room) for column in columns]
        words = [index for index, align in enumerate(self.align) if align == "l"]
        while sum(widths) + GAP * (len(widths) - 1) > room:
            widest = max(words, key=widths.__getitem__)
            if widths[widest] <= _NARROWEST_COLUMN:
                break
            widths[widest] -= 1
        return widths


def aligned(cells: Sequence[Text], widths: Sequence[int], align: str) -> Text:
    """One line of a table. A column of no width takes no gap either."""
    line = Text()
    for cell, width, side in zip(cells, widths, align, strict=True):
        if width:
            padding = " " * (width - cell.cell_len)
            line += Text.assemble(*((cell, padding) if side == "l" else (padding, cell)), " " * GAP)
    line.rstrip()
    return line


def _lines(text: Text, width: int, console: Console) -> list[Text]:
    if text.cell_len <= width and text.plain.isprintable():
        return [text]
    lines = list(text.wrap(console, width, overflow="fold"))
    for line in lines:
        line.rstrip()
    return lines
