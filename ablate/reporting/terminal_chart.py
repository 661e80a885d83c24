"""Effects as a table with a plot in it: two lines for each, before above after."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType
from rich.text import Text

from ablate.reporting.panels import Chart, Row
from ablate.reporting.safe_text import visible
from ablate.reporting.terminal_text import GAP, Wrapped, aligned
from ablate.reporting.wording import Q_MEANING, kept_share, placebo_mark, probability, shortened, verdict_name
from ablate.stats.results import POOLED, Estimate

VERDICT_STYLES = {
    **dict.fromkeys(("unchanged", "persists", "stronger"), "green"),
    **dict.fromkeys(("removed", "reversed"), "red"),
    "weaker": "yellow",
}
_BEFORE, _AFTER = "cyan", "magenta"
_NARROWEST_PLOT, _WIDEST_PLOT = 17, 61


@dataclass(frozen=True)
class _Glyphs:
    before: str
    after: str
    interval: str
    chance: str
    crossing: str


class TerminalChart:
    def __init__(self, chart: Chart) -> None:
        self._chart = chart

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        chart = self._chart
        glyphs = _Glyphs(*("o*-|+" if options.ascii_only else "○●─│┼"))
        layout = _Layout(chart, glyphs, options.max_width)
        for index, panel in enumerate(chart.panels):
            if index:
                yield Text()
            if panel.title:
                yield Wrapped(Text(visible(panel.title), "bold"))
            yield from layout.header()
            for row in panel.rows:
                yield from layout.row(row)
            yield from (Wrapped(Text(visible(note), "dim")) for note in panel.notes)
        yield Wrapped(Text(chart.caption if chart.paired else f"{chart.caption} {Q_MEANING}", "dim"))


class _Layout:
    """Columns: label, scores, plot, and the verdict above the change."""

    def __init__(self, chart: Chart, glyphs: _Glyphs, width: int) -> None:
        self._chart, self._glyphs, self._axis = chart, glyphs, chart.axis()
        rows = [row for panel in chart.panels for row in panel.rows]
        self._headers = [(f"{glyphs.before} score [95% CI]", "q", "scored")]
        if chart.paired:
            self._headers = [
                (f"{glyphs.before} before [95% CI]", "verdict", "kept"),
                (f"{glyphs.after} after", "change [95% CI]", ""),
            ]
        self._scores = max(len(scores) for scores, _, _ in self._headers)
        self._result = max(len(f"{left} {right}") for _, left, right in self._headers)
        for row in rows:
            self._scores = max(self._scores, *(len(text) for text, _, _ in self._sides(row)))
            self._result = max(self._result, *(text.cell_len for text in self._results(row, 0)))
        room = width - self._scores - self._result - 3 * GAP
        labels = [cell_len(_label(row)) for row in rows]
        # A label that would squeeze the plot gets a line of its own.
        self._label = max((length for length in labels if length <= room - _NARROWEST_PLOT), default=0)
        self._plot = min(room - self._label, _WIDEST_PLOT) if room >= _NARROWEST_PLOT else 0

    def header(self) -> Iterator[Text]:
        last = len(self._headers) - 1
        for index, (scores, left, right) in enumerate(self._headers):
            style = (_BEFORE, _AFTER)[index]
            ticks = Text(self._ticks() if index == last else "", "dim")
            yield self._line(
                Text(), Text(scores, style), ticks, Text(left + right.rjust(self._result - len(left)), "dim")
            )

    def row(self, row: Row) -> Iterator[RenderableType]:
        if row.heading:
            yield Wrapped(Text(visible(row.heading), "italic dim"))
        label = Text(_label(row), "bold" if row.label == POOLED else "")
        if label.cell_len > self._label:
            yield Wrapped(label)
            label = Text()
        for side, result in zip_longest(self._sides(row), self._results(row, self._result)):
            scores, plot = Text(), Text()
            if side:
                scores, plot = Text(side[0]), self._interval(side[1], side[2], row.effect.chance)
            yield self._line(label, scores, plot, result)
            label = Text()

    def _sides(self, row: Row) -> list[tuple[str, Estimate, str]]:
        sides = ((row.effect.before, self._glyphs.before), (row.effect.after, self._glyphs.after))
        return [(f"{mark} {self._chart.numbers.interval(e)}", e, mark) for e, mark in sides if e]

    def _results(self, row: Row, width: int) -> list[Text]:
        effect, kept = row.effect, kept_share(row.effect)
        verdict = verdict_name(effect) if effect.after else probability(effect.before.q)
        space = " " * max(width - len(verdict) - len(kept), 1)
        lines = [Text.assemble((verdict, f"bold {VERDICT_STYLES.get(verdict, '')}"), space, kept)]
        if effect.after:
            lines.append(Text(self._chart.numbers.interval(effect.change, signed=True)))
        if mark := placebo_mark(effect):
            lines.append(Text(mark, "" if effect.specificity == "specific" else "yellow"))
        return lines

    def _line(self, *cells: Text) -> Text:
        return aligned(cells, (self._label, self._scores, self._plot, self._result), "llll")

    def _column(self, score: float) -> int:
        return round(self._axis.share(score) * (self._plot - 1))

    def _interval(self, estimate: Estimate, mark: str, chance: float) -> Text:
        if not self._plot:
            return Text()
        style = _BEFORE if mark == self._glyphs.before else _AFTER
        cells = [(" ", "")] * self._plot
        cells[self._column(chance)] = (self._glyphs.chance, "dim")
        if estimate.low is not None and estimate.high is not None:
            for column in range(self._column(estimate.low), self._column(estimate.high) + 1):
                cells[column] = (self._glyphs.interval, style)
            if estimate.low <= chance <= estimate.high:
                cells[self._column(chance)] = (self._glyphs.crossing, style)
            else:  # rounding to a column must not make it seem to reach chance
                cells[self._column(chance)] = (self._glyphs.chance, "dim")
        for column, arrow, cut in zip((0, -1), "<>", self._axis.cuts(estimate), strict=True):
            if cut:
                cells[column] = (arrow, style)
        if estimate.estimate is not None:
            cells[self._column(estimate.estimate)] = (mark, style)
        return Text.assemble(*cells)

    def _ticks(self) -> str:
        """As many as have room, evenly spaced from chance where it is one."""
        ticks, chance = self._axis.ticks, self._chart.effects[0].chance
        anchor = ticks.index(chance) if chance in ticks else 0
        for stride in range(1, len(ticks) + 1) if self._plot else ():
            line = ""
            for tick in ticks[anchor % stride :: stride]:
                text = f"{tick:g}"
                start = min(max(self._column(tick) - len(text) // 2, 0), self._plot - len(text))
                if line and start <= len(line):
                    break
                line = line.ljust(start) + text
            else:
                return line
        return ""


def _label(row: Row) -> str:
    return visible(shortened(row.label, 100))
