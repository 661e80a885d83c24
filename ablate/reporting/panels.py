"""Effects arranged for a before-and-after plot, and for the table beside it."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from ablate.reporting.model import Report
from ablate.reporting.selection import (
    by_group,
    by_judge,
    headline,
    judges,
    numbers_for,
    overall,
    peers,
    score_name,
)
from ablate.reporting.wording import Numbers, percent, short_names, task_name
from ablate.stats.results import POOLED, Effect, Estimate

MOST_PLOTTED_JUDGES = 4
MOST_ROWS = 20


@dataclass(frozen=True)
class Row:
    label: str
    effect: Effect
    heading: str = ""
    """Of the part of the panel that begins with this row."""


@dataclass(frozen=True)
class ChartPanel:
    """One question and answer format."""

    title: str
    rows: Sequence[Row]
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    step: float

    @property
    def ticks(self) -> list[float]:
        count = round((self.high - self.low) / self.step)
        return [round(self.low + index * self.step, 3) for index in range(count + 1)]

    def share(self, score: float) -> float:
        return min(max((score - self.low) / (self.high - self.low), 0.0), 1.0)

    def cuts(self, estimate: Estimate) -> tuple[bool, bool]:
        """Whether the interval runs off the low end, and off the high one."""
        if estimate.low is None or estimate.high is None:
            return False, False
        return estimate.low < self.low, estimate.high > self.high


@dataclass(frozen=True)
class Chart:
    panels: Sequence[ChartPanel]
    numbers: Numbers
    score: str
    """What the axis measures."""

    @property
    def effects(self) -> list[Effect]:
        return [row.effect for panel in self.panels for row in panel.rows]

    @property
    def paired(self) -> bool:
        return any(effect.after for effect in self.effects)

    @property
    def caption(self) -> str:
        chances = [f"{chance:.3g}" for chance in sorted({effect.chance for effect in self.effects})]
        chance = " to ".join(dict.fromkeys([chances[0], chances[-1]]))
        kept = " Kept counts the items compared, out of all." if self.paired else ""
        return f"Shown is {self.score}; chance is {chance}.{kept}"

    def axis(self) -> Axis:
        """Holds chance and every estimate. A tiny cell's very wide interval may run off it."""
        estimates = [e for effect in self.effects for e in (effect.before, effect.after) if e]
        widths = sorted(e.high - e.low for e in estimates if e.high is not None and e.low is not None)
        reach = 1.5 * widths[len(widths) // 2] if widths else 0.0
        scores = [effect.chance for effect in self.effects]
        for e in estimates:
            if e.estimate is not None:
                bounds = (bound for bound in (e.low, e.estimate, e.high) if bound is not None)
                scores += [min(max(bound, e.estimate - reach), e.estimate + reach) for bound in bounds]
        low, high = max(min(scores), 0.0), min(max(scores), 1.0)
        step = next(step for step in (0.01, 0.02, 0.05, 0.1, 0.25) if high - low <= 5 * step)
        first, last = math.floor(low / step - 1e-6), math.ceil(high / step + 1e-6)
        return Axis(max(first * step, 0.0), min(last * step, 1.0), step)


def overview(report: Report) -> Chart:
    """The pooled effect, then its groups, a few judges, the split columns and the other arms."""
    names = short_names(judges(report.effects))
    panels = []
    for whole in headline(report.effects):
        same_task = [effect for effect in report.effects if _task(effect) == _task(whole)]
        own = peers(same_task, whole)
        parts = {"by group": [(effect.group, effect) for effect in by_group(own)]}
        if len(names) <= MOST_PLOTTED_JUDGES:
            parts["by judge"] = [(names[effect.judge], effect) for effect in by_judge(own)]
        for split in report.splits:
            parts.setdefault(f"by column {split.column}", []).extend(
                (split.value, e) for e in overall(peers(split.effects, whole))
            )
        parts["other arms"] = [(e.arm, e) for e in overall(same_task) if e.arm != whole.arm]
        rows = [Row(POOLED, whole)]
        for heading, labelled in parts.items():
            cut = f" (the first {MOST_ROWS} of {len(labelled):,})" if len(labelled) > MOST_ROWS else ""
            rows += _part(heading + cut, labelled[:MOST_ROWS])
        panels.append(ChartPanel(_title(whole), rows, list(_notes(whole, numbers_for(report.effects)))))
    return _chart(report, panels)


def of_many_judges(report: Report) -> Chart:
    """The judges that the overview has no room for."""
    names = short_names(judges(report.effects))
    panels = []
    for whole in headline(report.effects) if len(names) > MOST_PLOTTED_JUDGES else ():
        own = peers(report.effects, whole)
        panels.append(
            ChartPanel(_title(whole), [Row(names[effect.judge], effect) for effect in by_judge(own)])
        )
    return _chart(report, [panel for panel in panels if panel.rows])


def every_cell(report: Report) -> Chart:
    """The rows that neither of the other two charts has."""
    shown = {id(effect) for chart in (overview(report), of_many_judges(report)) for effect in chart.effects}
    names = short_names(judges(report.effects))
    panels = []
    for where, effects in (
        ("", report.effects),
        *((f"{s.column} = {s.value}", s.effects) for s in report.splits),
    ):
        for (question, answers, arm), own in _grouped(effects, lambda e: (*_task(e), e.arm)).items():
            rows = []
            for judge, cells in _grouped(_distinct(own), lambda e: e.judge).items():
                heading = names.get(judge, "all judges") if len(names) > 1 else ""
                rows += _part(heading, [(e.group, e) for e in cells if id(e) not in shown])
            if rows:
                title = ", ".join(filter(None, [task_name(question, answers), f"{arm} arm", where]))
                panels.append(ChartPanel(title, rows))
    return _chart(report, panels)


def _distinct(effects: Sequence[Effect]) -> list[Effect]:
    """A lone judge or group goes by its pooled row."""
    several_judges = len({effect.judge for effect in effects} - {POOLED}) > 1
    several_groups = len({effect.group for effect in effects} - {POOLED}) > 1
    return [
        e for e in effects if (several_judges or e.judge == POOLED) and (several_groups or e.group == POOLED)
    ]


def _grouped[Key](effects: Iterable[Effect], key: Callable[[Effect], Key]) -> dict[Key, list[Effect]]:
    groups = defaultdict(list)
    for effect in effects:
        groups[key(effect)].append(effect)
    return groups


def _chart(report: Report, panels: Sequence[ChartPanel]) -> Chart:
    score = score_name(report, report.effects[0])
    return Chart(panels, numbers_for(report.effects), score)


def _part(heading: str, labelled: Sequence[tuple[str, Effect]]) -> list[Row]:
    return [Row(label, effect, "" if index else heading) for index, (label, effect) in enumerate(labelled)]


def _task(effect: Effect) -> tuple[str | None, int | None]:
    return effect.question, effect.answers


def _title(effect: Effect) -> str:
    """Without a question of the user's own, trials bear the name of their task."""
    return "" if effect.question in ("label", "likelihood") else task_name(effect.question, effect.answers)


def _notes(effect: Effect, numbers: Numbers) -> Iterator[str]:
    def both(before: str, after: str | None = None) -> str:
        return f"{before} before, {after} after" if after else before

    if (leaning := effect.leaning) and not effect.other_scores:
        after = None if leaning.after is None else percent(leaning.after)
        yield f"Items that score above chance, pooled: {both(percent(leaning.before), after)}."
    if decisive := effect.decisive:
        shares = [
            f"{numbers.value(side.share)} ({side.count:,.0f} of {side.trials:,} decisive)"
            for side in (decisive.before, decisive.after)
            if side
        ]
        yield f"Decisive answers for the experimental side, pooled: {both(*shares)}."
    if effect.placebo and effect.placebo.estimate is not None:
        yield f"{effect.arm.capitalize()} minus placebo: {numbers.interval(effect.placebo, signed=True)}."
