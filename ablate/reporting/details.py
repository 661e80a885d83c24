"""The sections that `--full` adds."""

from collections.abc import Iterator

from ablate.reporting.blocks import Block, Diff, Note, Section, Table
from ablate.reporting.meanings import legend
from ablate.reporting.model import Example, Report, parts
from ablate.reporting.numerals import Q_MEANING, numbers_for, probability, tally
from ablate.reporting.panels import every_cell, overview
from ablate.reporting.tables import size_tables
from ablate.reporting.wording import judge_names, shortened, task_name

_STATUSES = {
    "ablated": "kept",
    "cue_only": "kept as cue-only, since the sides are now the same",
    "needs_cue": "left out, since its answer was judged to rest on a cue",
    "rejected": "rejected",
    "error": "error",
}


def example_sections(report: Report) -> list[Section]:
    diffs: dict[str, list[Diff]] = {"Some rewrites": [], "Some that were not kept": []}
    for example in report.examples:
        title = "Some rewrites" if example.status in ("ablated", "cue_only") else "Some that were not kept"
        diffs[title].append(_diff(f"{example.id}: {_STATUSES[example.status]}", example))
    return [Section(title, own) for title, own in diffs.items() if own]


def bias_sections(report: Report) -> list[Section]:
    return list(filter(None, [_survival(report), _position_bias(report)]))


def details(report: Report) -> list[Section]:
    sections = [_cue_counts(report), _unscored(report)]
    if report.has_scores:
        cells = every_cell(report)
        sections[1:1] = [
            Section("Sizes", _sizes(report)),
            *bias_sections(report),
            _moved_cues(report),
            Section("Items that moved most", _moved_items(report)),
            _flips(report),
        ]
        sections.append(Section("Every other cell", [cells, *map(Note, legend(report, cells.effects))]))
    return list(filter(None, sections))


def _explained(title: str, table: Table, note: str) -> Section:
    return Section(title, [table, Note(note)] if table.rows else [])


def _cue_counts(report: Report) -> Section:
    table = Table(["category", "cues"], "lr")
    for category, count in report.main_funnel.cues.items() if report.main_funnel else ():
        table.add(category, count)
    return Section("Cues found", [table])


def _sizes(report: Report) -> Iterator[Block]:
    chart = overview(report)
    yield from size_tables(report, chart)
    leaning = "Leaning: the share of items whose mean score or probability is above chance."
    both = (
        "Remaining: after over before, both measured from chance. d_z: the change over the standard "
        f"deviation of the items' changes. {leaning} Two figures are before and after."
    )
    yield Note(both if chart.paired else leaning)


def _survival(report: Report) -> Section:
    table = Table(["", "all", "kept", "dropped", "dropped minus kept", "q", "if lost"], "lrrrrrr")
    numbers = numbers_for(report)
    for effect in (*report.pooled, *parts(report.in_main_arm, "group")):
        if (own := effect.survival) and (effect.dropped or effect.no_cues):
            levels = map(numbers.estimate, (own.all, own.kept, own.dropped))
            gap = numbers.interval(own.difference, signed=True), probability(own.difference.q)
            task = task_name(effect.question, effect.answers)
            table.add(effect.group, *levels, *gap, numbers.estimate(own.if_lost), under=task)
    note = (
        "The originals' score on all items, on those kept, and on those with cues that were dropped. "
        "If lost: after, had the dropped items, and any unscored only after ablation, fallen to chance."
    )
    return _explained("Who survived", table, f"{note} {Q_MEANING}")


def _position_bias(report: Report) -> Section:
    table = Table(["judge", "items", "first", "second", "gap in points"], "lrrrr")
    numbers, names = numbers_for(report), judge_names(report)
    for bias in report.position_bias:
        shares = numbers.value(bias.first), numbers.value(bias.second), numbers.points(bias.gap)
        task = task_name(bias.question, bias.answers, bias.arm)
        table.add(names.get(bias.judge, bias.judge), bias.n, *shares, under=task)
    note = "P(experimental chosen) with that passage first, and with it second."
    if all(bias.in_choices for bias in report.position_bias):
        note = "How often the likeliest answer was the experimental passage when it came first, and second."
    return _explained("Position bias", table, note)


def _moved_cues(report: Report) -> Section:
    table, numbers = Table(["cue", "category", "items", "mean change"], "llrr"), numbers_for(report)
    for move in report.moved_cues:
        change = numbers.value(move.change, signed=True)
        table.add(move.cue, move.category, move.items, change, under=task_name(move.question, move.answers))
    note = (
        "The mean change of the items that held the cue. They may have lost others too, so this is no test."
    )
    return _explained("Cues whose removal moved scores most", table, note)


def _moved_items(report: Report) -> Iterator[Diff]:
    value = numbers_for(report).value
    several = len({(effect.question, effect.answers) for effect in report.effects}) > 1
    for move in report.moved_items:
        task = f" ({shortened(task_name(move.question, move.answers), 40)})" if several else ""
        title = f"{move.id}: {value(move.before)} to {value(move.after)}{task}"
        yield _diff(title, move.example) if move.example else Diff(title)


def _flips(report: Report) -> Section:
    table, names = Table(["item", "judge", "flip"], "lll"), judge_names(report)
    for flip in report.flips:
        judge = names.get(flip.judge, flip.judge)
        table.add(flip.id, judge, flip.way, under=task_name(flip.question, flip.answers))
    return Section("Items that flipped", [table])


def _unscored(report: Report) -> Section:
    table, names = Table(["judge", "arm", "unscored", "why"], "llrl"), judge_names(report)
    for row in report.unscored:
        count = f"{row.unscored:,}/{row.trials:,}"
        table.add(names.get(row.judge, row.judge), row.arm, count, tally(row.problems))
    return Section("Unscored answers", [table])


def _diff(title: str, example: Example) -> Diff:
    texts = [(field, text, example.rewrite[field]) for field, text in example.original.items()]
    return Diff(title, texts, [f"Why: {shortened(reason, 300)}" for reason in example.reasons[:3]])
