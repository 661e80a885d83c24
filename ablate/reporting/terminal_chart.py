"""Effects as a table with a plot in it: two lines for each, before above after."""

from collections.abc import Iterator
from itertools import zip_longest

from rich.cells import cell_len
from rich.text import Text

from ablate.reporting.numerals import Q_MEANING, kept_share, probability
from ablate.reporting.panels import Chart, Row
from ablate.reporting.safe_text import visible
from ablate.reporting.terminal_text import GAP, VERDICT_STYLES, Screen, aligned
from ablate.reporting.wording import placebo_mark, shortened, verdict_name
from ablate.stats.results import POOLED, Estimate

_STYLES = {"○": "cyan", "●": "magenta"}
"""Of the marks for before and after."""
_NARROWEST_PLOT, _WIDEST_PLOT = 17, 61


class TerminalChart:
    """Columns: label, scores, plot, and the verdict above the change."""

    def __init__(self, chart: Chart, screen: Screen) -> None:
        self._chart, self._screen, self._axis, rows = chart, screen, chart.axis(), chart.rows
        self._headers = [("○ score [95% CI]", "q", "scored")]
        if chart.paired:
            self._headers = [("○ before [95% CI]", "verdict", "kept"), ("● after", "change [95% CI]", "")]
        self._scores = max(len(scores) for scores, _, _ in self._headers)
        self._result = max(len(f"{left} {right}") for _, left, right in self._headers)
        for row in rows:
            self._scores = max(self._scores, *(len(text) for text, _, _ in self._sides(row)))
            self._result = max(self._result, *(text.cell_len for text in self._results(row, 0)))
        room = screen.options.max_width - self._scores - self._result - 3 * GAP
        labels = [cell_len(_label(row)) for row in rows]
        # A label that would squeeze the plot gets a line of its own.
        self._label = max((length for length in labels if length <= room - _NARROWEST_PLOT), default=0)
        self._plot = min(room - self._label, _WIDEST_PLOT) if room >= _NARROWEST_PLOT else 0

    def lines(self) -> Iterator[Text]:
        chart, prose = self._chart, self._screen.prose
        for index, panel in enumerate(chart.panels):
            yield from [Text()] if index else []
            yield from prose(panel.title, "bold") if panel.title else []
            yield from self._header()
            yield from (line for row in panel.rows for line in self._row(row))
            yield from (line for note in panel.notes for line in prose(note, "dim"))
        yield from prose(chart.caption if chart.paired else f"{chart.caption} {Q_MEANING}", "dim")

    def _header(self) -> Iterator[Text]:
        for number, (scores, left, right) in enumerate(self._headers, 1):
            ticks = Text(self._ticks() if number == len(self._headers) else "", "dim")
            result = Text(left + right.rjust(self._result - len(left)), "dim")
            yield self._line(Text(), Text(scores, _STYLES[scores[0]]), ticks, result)

    def _row(self, row: Row) -> Iterator[Text]:
        if row.heading:
            yield from self._screen.prose(row.heading, "italic dim")
        label = Text(_label(row), "bold" if row.label == POOLED else "")
        if label.cell_len > self._label:
            yield from self._screen.prose(label)
            label = Text()
        for side, result in zip_longest(self._sides(row), self._results(row, self._result)):
            scores, plot = Text(), Text()
            if side:
                scores, plot = Text(side[0]), self._interval(side[1], side[2], row.effect.chance)
            yield self._line(label, scores, plot, result)
            label = Text()

    def _sides(self, row: Row) -> list[tuple[str, Estimate, str]]:
        sides = ((row.effect.before, "○"), (row.effect.after, "●"))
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

    def _line(self, label: Text, scores: Text, plot: Text, result: Text) -> Text:
        scores.plain, plot.plain = map(self._screen.symbols, (scores.plain, plot.plain))
        widths = self._label, self._scores, self._plot, self._result
        return aligned((label, scores, plot, result), widths, "llll")

    def _column(self, score: float) -> int:
        return round(self._axis.share(score) * (self._plot - 1))

    def _interval(self, estimate: Estimate, mark: str, chance: float) -> Text:
        if not self._plot:
            return Text()
        style, cells, at_chance = _STYLES[mark], [(" ", "")] * self._plot, ("│", "dim")
        if estimate.low is not None and estimate.high is not None:
            for column in range(self._column(estimate.low), self._column(estimate.high) + 1):
                cells[column] = ("─", style)
            if estimate.low <= chance <= estimate.high:  # by the figures, as rounding could make it seem so
                at_chance = ("┼", style)
        cells[self._column(chance)] = at_chance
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
