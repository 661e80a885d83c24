"""The before-and-after figure, laid out once as plain shapes. SVG needs no plotting library."""

from dataclasses import dataclass
from itertools import batched
from typing import Literal

from rich.cells import cell_len

from ablate.reporting.numerals import kept_share
from ablate.reporting.panels import Chart, Panel, Row
from ablate.reporting.safe_text import visible
from ablate.reporting.wording import placebo_mark, shortened, verdict_name
from ablate.stats.results import POOLED, Estimate

BEFORE, AFTER = "#0072b2", "#d55e00"
_INK, _MUTED, _GRID = "#1c2128", "#5b6470", "#e3e6ea"
_SIZE, _CHARACTER = 11, 6.6
_PLOT, _RESULT, _ROW, _HEADING, _MARGIN = 220, 112, 28, 18, 14
_NARROW_PLOT = 180


@dataclass(frozen=True)
class Line:
    x1: float
    y1: float
    x2: float
    y2: float
    colour: str
    width: float = 1
    dashed: bool = False


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    colour: str
    fill: str
    radius: float = 3.4


@dataclass(frozen=True)
class Label:
    x: float
    y: float
    """Of its baseline."""
    text: str
    colour: str = _INK
    anchor: Literal["start", "middle", "end"] = "start"
    size: float = _SIZE
    bold: bool = False


class Figure:
    """In points, from the top left. Panels stand two abreast, on one axis.

    A `narrow` one fits a phone: its panels stand one below another, and labels above their rows.
    """

    def __init__(self, chart: Chart, *, narrow: bool = False) -> None:
        self.lines: list[Line] = []
        self.dots: list[Dot] = []
        self.labels: list[Label] = []
        self._chart, self._axis, self._narrow = chart, chart.axis(), narrow
        longest = max(6, *(cell_len(_short(row.label)) for row in chart.rows))
        self._label_width = 0 if narrow else _CHARACTER * longest + 10
        self._plot_width = _NARROW_PLOT if narrow else _PLOT
        self._panel_width = self._label_width + self._plot_width + _RESULT + _MARGIN
        abreast = 1 if narrow else min(len(chart.panels), 2)
        self._legend(_MARGIN + self._label_width, 18)
        top = 34.0
        for panels in batched(chart.panels, abreast, strict=False):
            top = max([self._panel(panel, column, top) for column, panel in enumerate(panels)])
        self.width, self.height = _MARGIN + abreast * self._panel_width, top

    def _legend(self, x: float, y: float) -> None:
        entries = [("before", BEFORE), ("after", AFTER)] if self._chart.paired else [("score", BEFORE)]
        for name, colour in entries:
            self._mark(x, x + 10, x + 20, y - 4, colour)
            self.labels.append(Label(x + 25, y, name))
            x += 72
        self.lines.append(Line(x + 4, y - 11, x + 4, y + 3, _MUTED, dashed=True))
        self.labels += [Label(x + 11, y, "chance"), Label(x + 62, y, "bars: 95% CI", _MUTED)]

    def _panel(self, panel: Panel, column: int, top: float) -> float:
        lines, labels, left = self.lines, self.labels, _MARGIN + column * self._panel_width
        if panel.title:
            room = int((self._panel_width - _MARGIN) / (_CHARACTER * 1.1))
            labels.append(Label(left, top + 12, _short(panel.title, room), bold=True))
            top += 20
        plot = left + self._label_width
        bottom = top + sum(_height(row) + _HEADING * (bool(row.heading) + self._narrow) for row in panel.rows)
        for tick in self._axis.ticks:
            x = self._x(plot, tick)
            lines.append(Line(x, top, x, bottom, _GRID))
            labels.append(Label(x, bottom + 13, f"{tick:g}", _MUTED, "middle", 10))
        middle = left + (self._panel_width - _MARGIN) / 2 if self._narrow else plot + _PLOT / 2
        labels.append(Label(middle, bottom + 28, self._chart.score, _MUTED, "middle", 10))
        for row in panel.rows:
            chance, start = self._x(plot, row.effect.chance), top
            if row.heading:
                labels.append(Label(left, top + 13, _short(row.heading, 40), _MUTED, size=9))
                top += _HEADING
            name, pooled = _short(row.label), row.label == POOLED
            if self._narrow:
                labels.append(Label(left, top + 15, name, bold=pooled))
                top += _HEADING
            else:
                labels.append(Label(plot - 10, top + 18, name, anchor="end", bold=pooled))
            self._row(row, plot, top)
            top += _height(row)
            lines.append(Line(chance, start, chance, top, _MUTED, dashed=True))
        return bottom + 42

    def _row(self, row: Row, plot: float, top: float) -> None:
        effect, labels, right = row.effect, self.labels, plot + self._plot_width + 10
        if effect.after is None:
            self._estimate(effect.before, plot, top + 14, BEFORE)
            labels.append(Label(right, top + 18, f"n = {effect.n:,}", _MUTED, size=9))
            return
        self._estimate(effect.before, plot, top + 9, BEFORE)
        self._estimate(effect.after, plot, top + 19, AFTER)
        labels.append(Label(right, top + 12, verdict_name(effect), size=10))
        labels.append(Label(right, top + 23, f"{kept_share(effect)} kept", _MUTED, size=9))
        if mark := placebo_mark(effect):
            labels.append(Label(right, top + 34, mark, _MUTED, size=9))

    def _estimate(self, estimate: Estimate, plot: float, y: float, colour: str) -> None:
        if estimate.estimate is None:
            return
        scores = (estimate.low, estimate.estimate, estimate.high)
        low, middle, high = (self._x(plot, estimate.estimate if score is None else score) for score in scores)
        self._mark(low, middle, high, y, colour)
        for x, direction, cut in zip((low, high), (1, -1), self._axis.cuts(estimate), strict=True):
            if cut:
                self.lines += [Line(x, y, x + 4 * direction, y + dy, colour, 1.4) for dy in (-3, 3)]

    def _mark(self, low: float, middle: float, high: float, y: float, colour: str) -> None:
        self.lines.append(Line(low, y, high, y, colour, 1.4))
        self.dots.append(Dot(middle, y, colour, colour if colour == AFTER else "#ffffff"))

    def _x(self, plot: float, score: float) -> float:
        return round(plot + self._plot_width * self._axis.share(score), 2)


def _height(row: Row) -> int:
    return _ROW + 11 * bool(placebo_mark(row.effect))


def _short(text: str, length: int = 28) -> str:
    return shortened(visible(text), length)
