"""Prose and tables in a terminal. No line has trailing spaces, so that a report pastes cleanly."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest

from rich.console import Console, ConsoleOptions
from rich.text import Text

from ablate.reporting.blocks import Table
from ablate.reporting.safe_text import visible

GAP = 2
VERDICT_STYLES = {
    **dict.fromkeys(("unchanged", "persists", "stronger"), "green"),
    **dict.fromkeys(("removed", "reversed"), "red"),
    "weaker": "yellow",
}
_READABLE_WIDTH = 120
_NARROWEST_COLUMN = 8


@dataclass(frozen=True)
class Screen:
    console: Console
    options: ConsoleOptions

    def prose(self, text: str | Text, style: str = "", prefix: tuple[str, str] = ("", "")) -> Iterator[Text]:
        """It hangs after its `prefix`, which is a text and its style."""
        start, text = Text(*prefix), Text(visible(text), style) if isinstance(text, str) else text
        width = max(min(self.options.max_width, _READABLE_WIDTH) - start.cell_len, _NARROWEST_COLUMN)
        for index, line in enumerate(self._lines(text, width)):
            yield Text.assemble(" " * start.cell_len if index else start, line)

    def table(self, table: Table) -> Iterator[Text]:
        """Unlike rich's table, it lets a row of one cell span the columns, and never cuts a figure."""

        def cell(header: str, text: str) -> Text:
            style = VERDICT_STYLES.get(text.split(",")[0], "") if header == "verdict" else ""
            return Text(visible(text), style)

        if table.title:
            yield from self.prose(table.title, "bold")
        rows = [[Text(header, "dim") for header in table.headers]]
        rows += ([*map(cell, table.headers, row, strict=False)] for row in table.rows)
        widths = self._widths(rows, table.align)
        for index, row in enumerate(rows):
            if len(row) == 1:
                yield from self.prose(row[0].plain, "italic dim")
                continue
            lines = zip_longest(*map(self._lines, row, widths, strict=True), fillvalue=Text())
            yield from (aligned(line, widths, table.align) for line in lines)
            if index == 0:
                length = min(sum(widths) + GAP * (len(widths) - 1), self.options.max_width)
                yield Text(self.symbols("─") * length, "dim")

    def symbols(self, text: str) -> str:
        return text.translate(str.maketrans("○●─│┼", "o*-|+")) if self.options.ascii_only else text

    def _widths(self, rows: Sequence[Sequence[Text]], align: str) -> list[int]:
        room, columns = self.options.max_width, zip(*(row for row in rows if len(row) > 1), strict=True)
        widths = [min(max(cell.cell_len for cell in column), room) for column in columns]
        words = [index for index, side in enumerate(align) if side == "l"]
        while sum(widths) + GAP * (len(widths) - 1) > room:
            widest = max(words, key=widths.__getitem__)
            if widths[widest] <= _NARROWEST_COLUMN:
                break
            widths[widest] -= 1
        return widths

    def _lines(self, text: Text, width: int) -> list[Text]:
        if text.cell_len <= width and text.plain.isprintable():
            return [text]
        lines = list(text.wrap(self.console, width, overflow="fold"))
        for line in lines:
            line.rstrip()
        return lines


def aligned(cells: Sequence[Text], widths: Sequence[int], align: str) -> Text:
    """One line of a table. A column of no width takes no gap either."""
    line = Text()
    for cell, width, side in zip(cells, widths, align, strict=True):
        if width:
            padding = " " * (width - cell.cell_len)
            line += Text.assemble(*((cell, padding) if side == "l" else (padding, cell)), " " * GAP)
    line.rstrip()
    return line
