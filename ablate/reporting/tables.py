"""A chart's rows as tables."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from ablate.reporting.blocks import Block, Note, Table
from ablate.reporting.model import Report
from ablate.reporting.numerals import Q_MEANING, kept_share, percent, probability, remaining_share, share
from ablate.reporting.panels import Chart, Panel
from ablate.reporting.wording import commas, placebo_mark, verdict_name
from ablate.stats.results import PLACEBO, Decisive, Effect

type _Columns = Mapping[str, Callable[[Effect], str]]


def effect_tables(chart: Chart, *, brief: bool = False) -> list[Table]:
    """A table for each panel. `brief` leaves out `q`, and every interval but the change's."""
    numbers = chart.numbers
    columns: _Columns = {
        "score [95% CI]": lambda e: numbers.interval(e.before),
        "q": lambda e: probability(e.before.q),
        "scored": kept_share,
    }
    if chart.paired:
        level = numbers.estimate if brief else numbers.interval
        columns = {
            "before": lambda e: level(e.before),
            "after": lambda e: level(e.after),
            "change [95% CI]": lambda e: numbers.interval(e.change, signed=True),
            **({} if brief else {"q": lambda e: probability(e.change.q if e.change else None)}),
            "kept": kept_share,
            "verdict": lambda e: commas(verdict_name(e), placebo_mark(e)),
        }
    return [_of_panel(panel, columns) for panel in chart.panels]


def without_charts(blocks: Iterable[Block]) -> Iterator[Block]:
    """For a view that draws no plot, each chart becomes tables with notes."""
    for block in blocks:
        if not isinstance(block, Chart):
            yield block
            continue
        for panel, table in zip(block.panels, effect_tables(block), strict=True):
            yield from (table, Note(" ".join([block.caption, *panel.notes])))
        tested = "the change" if block.paired else "the score against chance"
        yield Note(f"{Q_MEANING} Here it tests {tested}.")


def size_tables(report: Report, chart: Chart) -> Iterator[Table]:
    """The other figures of each row, in those columns that have any."""
    numbers = chart.numbers

    def leaning(effect: Effect) -> str:
        shares = (effect.leaning.before, effect.leaning.after) if effect.leaning else ()
        return " to ".join(percent(share) for share in shares if share is not None)

    def remaining(effect: Effect) -> str:
        if effect.retained is None or report.is_below_chance(effect):
            return ""
        return remaining_share(effect) or share(effect.retained)

    def decisive(answers: Decisive) -> str:
        sides = (side for side in (answers.before, answers.after) if side)
        return " to ".join(f"{numbers.value(side.share)} ({side.count:,.0f})" for side in sides)

    sizes: _Columns = {
        "clusters": lambda e: f"{e.clusters:,}",
        "cue-only": lambda e: f"{e.cue_only:,}" if e.after and e.arm != PLACEBO else "",
        "remaining": remaining,
        "d_z": lambda e: "" if e.standardized is None else f"{e.standardized:z.2f}",
        "leaning": leaning,
    }
    contrasts: _Columns = {
        "share of decisive (count)": lambda e: decisive(e.decisive) if e.decisive else "",
        "minus placebo": lambda e: numbers.interval(e.placebo, signed=True) if e.placebo else "",
    }
    for panel in chart.panels:
        for offered in (sizes, contrasts):
            used = {name: cell for name, cell in offered.items() if any(cell(r.effect) for r in panel.rows)}
            if used:
                yield _of_panel(panel, used)


def _of_panel(panel: Panel, columns: _Columns) -> Table:
    align = "".join("l" if header == "verdict" else "r" for header in columns)
    table = Table(["", *columns], f"l{align}", panel.title)
    for row in panel.rows:
        if row.heading:
            table.add(row.heading)
        table.add(row.label, *(cell(row.effect) for cell in columns.values()))
    return table
