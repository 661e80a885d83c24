"""Effects arranged for a before-and-after plot, and for the table beside it."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ablate.reporting.model import Report, overall, parts, peers
from ablate.reporting.numerals import Numbers, numbers_for, percent
from ablate.reporting.placebo_claims import as_stated
from ablate.reporting.wording import commas, judge_names, named_parts, score_name, task_name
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
class Panel:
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
    panels: Sequence[Panel]
    numbers: Numbers
    score: str
    """What the axis measures."""

    @property
    def rows(self) -> list[Row]:
        return [row for panel in self.panels for row in panel.rows]

    @property
    def effects(self) -> list[Effect]:
        return [row.effect for row in self.rows]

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
    report, panels = as_stated(report), []
    for whole in report.pooled:
        task, few_judges = (whole.question, whole.answers), len(report.judges) <= MOST_PLOTTED_JUDGES
        arms = [e for e in overall(report.effects) if (e.question, e.answers) == task and e is not whole]
        named = {
            "by group": named_parts(report, whole, "group"),
            "by judge": named_parts(report, whole, "judge") if few_judges else {},
            **{f"by column {column}": values for column, values in report.by_split(whole).items()},
            "other arms": {effect.arm: effect for effect in arms},
        }
        rows = [Row(POOLED, whole)]
        for heading, labelled in named.items():
            cut = f" (the first {MOST_ROWS} of {len(labelled):,})" if len(labelled) > MOST_ROWS else ""
            rows += _part(heading + cut, labelled)[:MOST_ROWS]
        panels.append(Panel(_title(whole), rows, list(_notes(whole, numbers_for(report)))))
    return _chart(report, panels)


def of_many_judges(report: Report) -> Chart:
    """The judges that the overview has no room for."""
    report = as_stated(report)
    wholes = report.pooled if len(report.judges) > MOST_PLOTTED_JUDGES else ()
    return _chart(report, [Panel(_title(e), _part("", named_parts(report, e, "judge"))) for e in wholes])


def every_cell(report: Report) -> Chart:
    """The rows that neither of the other two charts has."""
    report = as_stated(report)  # which the other charts then leave as it is, so that ids match
    shown = {id(effect) for chart in (overview(report), of_many_judges(report)) for effect in chart.effects}
    names, panels = judge_names(report), []
    tables = [("", report.effects), *((f"{s.column} = {s.value}", s.effects) for s in report.splits)]
    for where, effects in tables:
        for whole in overall(effects):
            cells: dict[str, dict[str, Effect]] = defaultdict(dict)
            for effect in _distinct(peers(effects, whole)):
                if id(effect) not in shown:
                    heading = names.get(effect.judge, "all judges") if len(names) > 1 else ""
                    cells[heading][effect.group] = effect
            rows = [row for heading, own in cells.items() for row in _part(heading, own)]
            panels.append(Panel(commas(task_name(whole.question, whole.answers, whole.arm), where), rows))
    return _chart(report, panels)


def _distinct(effects: Sequence[Effect]) -> list[Effect]:
    """A lone judge or group goes by its pooled row."""
    judges, groups = parts(effects, "judge"), parts(effects, "group")
    return [e for e in effects if (judges or e.judge == POOLED) and (groups or e.group == POOLED)]


def _chart(report: Report, panels: Sequence[Panel]) -> Chart:
    filled = [panel for panel in panels if panel.rows]
    return Chart(filled, numbers_for(report), score_name(report, report.effects[0]))


def _part(heading: str, rows: Mapping[str, Effect]) -> list[Row]:
    return [Row(label, rows[label], "" if index else heading) for index, label in enumerate(rows)]


def _title(effect: Effect) -> str:
    """Without a question of the user's own, trials bear the name of their task."""
    return "" if effect.question in ("label", "likelihood") else task_name(effect.question, effect.answers)


def _notes(effect: Effect, numbers: Numbers) -> Iterator[str]:
    def both(shares: Iterable[str]) -> str:
        before, *after = shares
        return f"{before} before, {after[0]} after" if after else before

    if (leaning := effect.leaning) and not effect.other_scores:
        shares = (percent(share) for share in (leaning.before, leaning.after) if share is not None)
        yield f"Items that score above chance, pooled: {both(shares)}."
    if decisive := effect.decisive:
        sides = filter(None, (decisive.before, decisive.after))
        shares = (f"{numbers.value(s.share)} ({s.count:,.0f} of {s.trials:,} decisive)" for s in sides)
        yield f"Decisive answers for the experimental side, pooled: {both(shares)}."
    if effect.placebo and effect.placebo.estimate is not None:
        yield f"{effect.arm.capitalize()} minus placebo: {numbers.interval(effect.placebo, signed=True)}."
