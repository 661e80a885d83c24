"""The tables of a run's own results."""

from collections.abc import Callable, Iterator, Sequence

from ablate.reporting.blocks import Note, TableBlock
from ablate.reporting.model import Report
from ablate.reporting.panels import Chart, ChartPanel
from ablate.reporting.selection import by_group, headline, in_main_arm, is_below_chance, judges, numbers_for
from ablate.reporting.wording import (
    Q_MEANING,
    headed,
    kept_share,
    percent,
    placebo_mark,
    probability,
    share,
    share_bounds,
    short_names,
    tally,
    task_name,
    verdict_name,
)
from ablate.stats.results import PLACEBO, Decisive, Effect, Variant

Column = tuple[str, Callable[[Effect], str]]


def effect_tables(chart: Chart, *, brief: bool = False) -> list[TableBlock]:
    """A table for each panel. `brief` leaves out `q`, and every interval but the change's."""
    numbers = chart.numbers
    columns: list[Column] = [
        ("score [95% CI]", lambda e: numbers.interval(e.before)),
        ("q", lambda e: probability(e.before.q)),
        ("scored", kept_share),
    ]
    if chart.paired:
        columns = [
            ("before", lambda e: numbers.value(e.before.estimate) if brief else numbers.interval(e.before)),
            (
                "after",
                lambda e: numbers.value(e.after and e.after.estimate) if brief else numbers.interval(e.after),
            ),
            ("change [95% CI]", lambda e: numbers.interval(e.change, signed=True)),
            *([] if brief else [("q", lambda e: probability(e.change and e.change.q))]),
            ("kept", kept_share),
            ("verdict", lambda e: ", ".join(filter(None, [verdict_name(e), placebo_mark(e)]))),
        ]
    return [_of_panel(panel, columns) for panel in chart.panels]


def chart_blocks(chart: Chart) -> Iterator[TableBlock | Note]:
    """A chart for a view that draws no plot."""
    for panel, table in zip(chart.panels, effect_tables(chart), strict=True):
        yield table
        yield Note(" ".join([chart.caption, *panel.notes]))
    yield Note(f"{Q_MEANING} Here it tests {'the change' if chart.paired else 'the score against chance'}.")


def size_tables(report: Report, chart: Chart) -> Iterator[TableBlock]:
    """The other figures of each row, in those columns that have any."""
    numbers = chart.numbers

    def leaning(effect: Effect) -> str:
        shares = (effect.leaning.before, effect.leaning.after) if effect.leaning else ()
        return " to ".join(percent(share) for share in shares if share is not None)

    def remaining(effect: Effect) -> str:
        if is_below_chance(report, effect):
            return ""
        return _remaining(effect) if effect.remaining or effect.retained is None else share(effect.retained)

    def decisive(answers: Decisive) -> str:
        sides = (side for side in (answers.before, answers.after) if side)
        return " to ".join(f"{numbers.value(side.share)} ({side.count:,.0f})" for side in sides)

    columns: list[Column] = [
        ("clusters", lambda e: f"{e.clusters:,}"),
        ("cue-only", lambda e: f"{e.cue_only:,}" if e.after and e.arm != PLACEBO else ""),
        ("remaining", remaining),
        ("d_z", lambda e: "" if e.standardized is None else f"{e.standardized:z.2f}"),
        ("leaning", leaning),
    ]
    contrasts: list[Column] = [
        ("share of decisive (count)", lambda e: decisive(e.decisive) if e.decisive else ""),
        ("minus placebo", lambda e: numbers.interval(e.placebo, signed=True) if e.placebo else ""),
    ]
    for panel in chart.panels:
        for offered in (columns, contrasts):
            if used := [column for column in offered if any(column[1](row.effect) for row in panel.rows)]:
                yield _of_panel(panel, used)


def variants_table(report: Report) -> TableBlock:
    """The pooled result beside the same under the other scores, and without cue-only pairs."""
    numbers, effects = numbers_for(report.effects), headline(report.effects)
    paired = any(effect.after for effect in effects)

    def cells(figures: Effect | Variant) -> list[str]:
        if not paired:
            return [numbers.interval(figures.before)]
        return [numbers.move(figures), numbers.interval(figures.change, signed=True), _remaining(figures)]

    def variants(effect: Effect) -> Iterator[tuple[str, Effect | Variant]]:
        if effect.n and (effect.other_scores or effect.without_cue_only):
            yield f"{report.score} (in use)" if report.score else "all kept", effect
            yield from [("without cue-only", effect.without_cue_only)] if effect.without_cue_only else []
            yield from effect.other_scores.items()

    rows = headed(
        (task_name(effect.question, effect.answers), [name, *cells(figures)])
        for effect in effects
        for name, figures in variants(effect)
    )
    headers = ["before to after", "change [95% CI]", "remaining"] if paired else ["score [95% CI]"]
    return TableBlock(["", *headers], "l" + "r" * len(headers), rows)


def recall_table(report: Report) -> TableBlock:
    numbers, effects = numbers_for(report.effects), headline(report.effects)
    sides = ["before", "after"] if any(effect.after for effect in effects) else ["before"]
    rows = headed(
        (
            task_name(effect.question, effect.answers),
            [recall.label, f"{recall.n:,}", *(numbers.value(getattr(recall, side)) for side in sides)],
        )
        for effect in effects
        for recall in effect.recall
    )
    return TableBlock(
        ["class", "items", *(sides if len(sides) > 1 else ["recall"])], "lr" + "r" * len(sides), rows
    )


def _remaining(figures: Effect | Variant) -> str:
    ratio = figures.remaining
    return f"{share(ratio.estimate)} [{', '.join(share_bounds(ratio))}]" if ratio else ""


def _of_panel(panel: ChartPanel, columns: Sequence[Column]) -> TableBlock:
    rows: list[Sequence[str]] = []
    for row in panel.rows:
        rows += [[row.heading]] if row.heading else []
        rows.append([row.label, *(cell(row.effect) for _, cell in columns)])
    align = "".join("l" if header == "verdict" else "r" for header, _ in columns)
    return TableBlock(["", *(header for header, _ in columns)], f"l{align}", rows, panel.title)


def funnel_table(report: Report) -> TableBlock:
    names = ["items", "no_cues", "eligible", "kept", "cue_only", "needs_cue", "rejected", "errors"]
    names = [n for n in names if n not in ("cue_only", "needs_cue") or any(vars(f)[n] for f in report.funnel)]
    titles = {"no_cues": "no cues", "eligible": "with cues", "cue_only": "(cue-only)"}
    rows = [[f.arm, *(f"{getattr(f, name):,}" for name in names)] for f in report.funnel]
    return TableBlock(["arm", *(titles.get(name, name) for name in names)], "l" + "r" * len(names), rows)


def survival_table(report: Report) -> TableBlock:
    numbers = numbers_for(report.effects)
    effects = [*headline(report.effects), *by_group(in_main_arm(report.effects))]
    rows = headed(
        (
            task_name(effect.question, effect.answers),
            [
                effect.group,
                *(numbers.value(e.estimate) for e in (survival.all, survival.kept, survival.dropped)),
                numbers.interval(survival.difference, signed=True),
                probability(survival.difference.q),
                numbers.value(survival.if_lost.estimate),
            ],
        )
        for effect in effects
        if (survival := effect.survival) and (effect.dropped or effect.no_cues)
    )
    return TableBlock(["", "all", "kept", "dropped", "dropped minus kept", "q", "if lost"], "lrrrrrr", rows)


def position_bias_table(report: Report) -> TableBlock:
    numbers, names = numbers_for(report.effects), short_names(judges(report.effects))
    rows = headed(
        (
            ", ".join(filter(None, [task_name(bias.question, bias.answers), f"{bias.arm} arm"])),
            [
                names.get(bias.judge, bias.judge),
                f"{bias.n:,}",
                numbers.value(bias.first),
                numbers.value(bias.second),
                numbers.points(bias.gap),
            ],
        )
        for bias in report.position_bias
    )
    return TableBlock(["judge", "items", "first", "second", "gap in points"], "lrrrr", rows)


def unscored_table(report: Report) -> TableBlock:
    names = short_names(judges(report.effects))
    rows = [
        [names.get(row.judge, row.judge), row.arm, f"{row.unscored:,}/{row.trials:,}", tally(row.problems)]
        for row in report.unscored
    ]
    return TableBlock(["judge", "arm", "unscored", "why"], "llrl", rows)


def moved_cues_table(report: Report) -> TableBlock:
    numbers = numbers_for(report.effects)
    rows = headed(
        (
            task_name(move.question, move.answers),
            [move.cue, move.category, f"{move.items:,}", numbers.value(move.change, signed=True)],
        )
        for move in report.moved_cues
    )
    return TableBlock(["cue", "category", "items", "mean change"], "llrr", rows)


def flips_table(report: Report) -> TableBlock:
    names = short_names(judges(report.effects))
    rows = headed(
        (
            task_name(flip.question, flip.answers),
            [flip.id, names.get(flip.judge, flip.judge), flip_name(flip.before, flip.after)],
        )
        for flip in report.flips
    )
    return TableBlock(["item", "judge", "flip"], "lll", rows)


def flip_name(before: float, after: float) -> str:
    return "right to wrong" if after < before else "wrong to right"
