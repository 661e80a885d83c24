"""What a report says, and in which order. Every view draws these sections."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ablate.reporting.analysis_sections import analysis_sections
from ablate.reporting.blocks import Block, Bullets, Diff, Note, Paragraph, Section, TableBlock
from ablate.reporting.check_titles import check_title
from ablate.reporting.meanings import placebo_meanings, verdict_meanings
from ablate.reporting.model import Example, Fault, Funnel, Report
from ablate.reporting.panels import Chart, every_cell, of_many_judges, overview
from ablate.reporting.selection import main_arm, numbers_for, overall
from ablate.reporting.tables import (
    effect_tables,
    flip_name,
    flips_table,
    funnel_table,
    moved_cues_table,
    position_bias_table,
    recall_table,
    size_tables,
    survival_table,
    unscored_table,
    variants_table,
)
from ablate.reporting.verifying import readers_in_words
from ablate.reporting.wording import Q_MEANING, counted, listed, shortened, tally, task_name

_MOST_FLIPS_NAMED = 8
_FAULTS_SHOWN = 3
_STATUSES = {
    "ablated": "kept",
    "cue_only": "kept as cue-only, since the sides are now the same",
    "needs_cue": "left out, since its answer was judged to rest on a cue",
    "rejected": "rejected",
    "error": "error",
}


def title(report: Report) -> str:
    return f"Cue ablation of {report.run.source}" if report.run else "Cue ablation"


def summary(report: Report) -> list[Section]:
    """What every reader needs."""
    lead, *rest = report.answer
    sections = [
        Section("", [*(Paragraph(line, lead=True) for line in lead.split("\n")), *map(Paragraph, rest)]),
        Section("Items", list(_funnel(report))),
    ]
    if report.effects and any(effect.n for effect in report.effects):
        chart, of_judges = overview(report), of_many_judges(report)
        sections += [
            Section("Effects", [chart, *_flips(report)]),
            Section("By judge", effect_tables(of_judges, brief=True)),
            _table("Counted in other ways", variants_table(report), _SCORES if report.score else ""),
            _table("Recall by class", recall_table(report)),
            Section("Verdicts", _meanings(report, [chart, of_judges])),
        ]
    sections.append(Section("Cautions", [Bullets(report.cautions)]))
    return _filled(sections)


def example_sections(report: Report) -> list[Section]:
    diffs: dict[bool, list[Block]] = {True: [], False: []}
    for example in report.examples:
        diffs[example.status in ("ablated", "cue_only")].append(
            _diff(f"{example.id}: {_STATUSES[example.status]}", example)
        )
    return _filled([Section("Some rewrites", diffs[True]), Section("Some that were not kept", diffs[False])])


def bias_sections(report: Report) -> list[Section]:
    in_choices = all(bias.in_choices for bias in report.position_bias)
    return _filled(
        [
            _table("Who survived", survival_table(report), _SURVIVAL),
            _table("Position bias", position_bias_table(report), _CHOICES if in_choices else _POSITION),
        ]
    )


def details(report: Report) -> list[Section]:
    """What `--full` adds."""
    sections = [_table("Cues found", _cue_counts(report))]
    if any(effect.n for effect in report.effects):
        chart = overview(report)
        sections += [
            Section("Sizes", [*size_tables(report, chart), Note(_SIZES if chart.paired else _LEANING)]),
            *bias_sections(report),
            _table("Cues whose removal moved scores most", moved_cues_table(report), _MOVED_CUES),
            Section("Items that moved most", list(_moved_items(report))),
            _table("Items that flipped", flips_table(report)),
        ]
    return _filled([*sections, _table("Unscored answers", unscored_table(report))])


def remaining_cells(report: Report) -> list[Section]:
    if not any(effect.n for effect in report.effects):
        return []
    chart = every_cell(report)
    return _filled([Section("Every other cell", [chart, *_meanings(report, [chart])])])


def whole(report: Report) -> list[Section]:
    return [
        *summary(report),
        *analysis_sections(report, full=True),
        *example_sections(report),
        *details(report),
    ]


_LEANING = "Leaning: the share of items whose mean score or probability is above chance."
_SIZES = (
    "Remaining: after over before, both measured from chance. d_z: the change over the standard deviation "
    f"of the items' changes. {_LEANING} Two figures are before and after."
)
_SURVIVAL = (
    "The originals' score on all items, on those kept, and on those with cues that were dropped. "
    "If lost: after, had the dropped items, and any unscored only after ablation, fallen to chance. "
    f"{Q_MEANING}"
)
_POSITION = "P(experimental chosen) with that passage first, and with it second."
_CHOICES = "How often the likeliest answer was the experimental passage when it came first, and second."
_SCORES = (
    "Preference takes the likeliest answer over both orders, choice takes it in each order, and probability "
    "is the mean probability of the experimental side. These intervals are not corrected for multiple tests."
)
_CORRECTED = (
    "Verdicts rest on tests that are corrected for the number of rows. Intervals are not, so one can "
    "exclude zero, or chance, where the verdict does not."
)
_MOVED_CUES = (
    "The mean change of the items that held the cue. They may have lost others too, so this is no test."
)


def _table(title: str, table: TableBlock, note: str = "") -> Section:
    return Section(title, [table, *([Note(note)] if note else [])] if table.rows else [])


def _filled(sections: list[Section]) -> list[Section]:
    def has_content(block: Block) -> bool:
        return all(getattr(block, part, True) for part in ("entries", "panels", "rows"))

    sections = [replace(section, blocks=list(filter(has_content, section.blocks))) for section in sections]
    return [section for section in sections if section.blocks]


def _funnel(report: Report) -> Iterator[Block]:
    yield funnel_table(report)
    arm = main_arm(funnel.arm for funnel in report.funnel)
    for funnel in sorted(report.funnel, key=lambda funnel: funnel.arm != arm):
        if funnel.needs_cue:
            items = counted(funnel.needs_cue, "item")
            scores = "".join(_original_scores(report, funnel.arm))
            yield Note(
                f"Left out ({funnel.arm}) as needs_cue: {items} whose gold answer was judged to rest on a "
                f"cue.{scores}"
            )
        if funnel.arm == arm:
            yield from _main_funnel(funnel, f" ({arm})" if len(report.funnel) > 1 else "", report)
        elif funnel.rejected_for:
            yield Note(f"Rejected ({funnel.arm}) for: {_faults(funnel.rejected_for)}.")


def _original_scores(report: Report, arm: str) -> Iterator[str]:
    """On the items that need their cue."""
    effects, numbers = [e for e in overall(report.effects) if e.arm == arm], numbers_for(report.effects)
    for effect in effects:
        if effect.survival and effect.survival.needs_cue.estimate is not None:
            which = f" ({shortened(effect.question or '', 60)})" * (len(effects) > 1)
            yield f" Their originals scored {numbers.interval(effect.survival.needs_cue)}{which}."


def _main_funnel(funnel: Funnel, arm: str, report: Report) -> Iterator[Block]:
    if funnel.authors:
        yield Note(
            f"Kept sentences{arm}, by rewriter: {tally(funnel.authors)}. "
            f"Words removed or added: {funnel.words_changed or 0:.1f} an item."
        )
    if read := " ".join(readers_in_words(funnel, report.run.marks if report.run else None)):
        yield Note(read)
    commonest, rest = funnel.rejected_for[:_FAULTS_SHOWN], funnel.rejected_for[_FAULTS_SHOWN:]
    rows = [
        [check_title(fault.check), f"{fault.items:,}", shortened(fault.example, 100)] for fault in commonest
    ]
    yield TableBlock([f"rejected{arm} for", "items", "such as"], "lrl", rows)
    notes = [f"Also: {_faults(rest)}."] if rest else []
    if sum(fault.items for fault in funnel.rejected_for) > funnel.rejected:
        notes.append("An item can fail several checks.")
    if notes:
        yield Note(" ".join(notes))


def _faults(faults: Sequence[Fault]) -> str:
    return ", ".join(f"{check_title(fault.check)} ({fault.items:,})" for fault in faults)


def _cue_counts(report: Report) -> TableBlock:
    arm = main_arm(funnel.arm for funnel in report.funnel)
    rows = [[name, f"{n:,}"] for f in report.funnel if f.arm == arm for name, n in f.cues.items()]
    return TableBlock(["category", "cues"], "lr", rows)


def _meanings(report: Report, charts: list[Chart]) -> list[Block]:
    effects = [effect for chart in charts for effect in chart.effects]
    meanings = [*verdict_meanings(report, effects), *placebo_meanings(effects)]
    notes = [f"{name}: {meaning}." for name, meaning in meanings]
    tests = (
        test
        for effect in effects
        if effect.verdict
        for test in (effect.before, effect.after, effect.change)
        if test
    )
    if any((test.p or 0) < 0.05 <= (test.q or 0) for test in tests):
        notes.append(_CORRECTED)
    return [Note(note) for note in notes]


def _flips(report: Report) -> Iterator[Block]:
    items: dict[str, dict[str, None]] = {}
    for flip in report.flips:
        items.setdefault(flip_name(flip.before, flip.after), {})[shortened(flip.id, 30)] = None
    for name, ids in sorted(items.items()):
        yield Paragraph(
            f"Flipped from {name}: {counted(len(ids), 'item')} ({listed([*ids], _MOST_FLIPS_NAMED)})."
        )


def _moved_items(report: Report) -> Iterator[Diff]:
    numbers = numbers_for(report.effects)
    several = len({(effect.question, effect.answers) for effect in report.effects}) > 1
    for move in report.moved_items:
        task = f" ({shortened(task_name(move.question, move.answers), 40)})" if several else ""
        yield _diff(
            f"{move.id}: {numbers.value(move.before)} to {numbers.value(move.after)}{task}", move.example
        )


def _diff(title: str, example: Example | None) -> Diff:
    if example is None:
        return Diff(title, [])
    texts = [(field, text, example.rewrite[field]) for field, text in example.original.items()]
    return Diff(title, texts, [f"Why: {shortened(reason, 300)}" for reason in example.reasons[:3]])
