"""The sections for what was added to a finished run: ratings, confounds, people and thinking."""

from collections.abc import Iterator

from ablate.analyses.results import AdjustedEffect, Confounds, Humans, Thinking
from ablate.reporting.blocks import Block, Note, Paragraph, Section, TableBlock
from ablate.reporting.model import Report
from ablate.reporting.selection import numbers_for
from ablate.reporting.wording import (
    MISSING,
    Numbers,
    counted,
    headed,
    listed,
    percent,
    probability,
    short_names,
    task_name,
)
from ablate.reviewing.results import Rate, Ratings
from ablate.stats.results import ORIGINAL, POOLED, Estimate

_WORDS_SHOWN = 8


def analysis_sections(report: Report, *, full: bool) -> list[Section]:
    sections = []
    if report.review:
        sections.append(Section("Review", list(_review(report.review))))
    if report.confounds:
        numbers = numbers_for(report.effects)
        sections.append(Section("Confounds", list(_confounds(report.confounds, numbers, full))))
    if report.humans:
        sections.append(Section("People and models", list(_humans(report.humans, full))))
    if report.thinking:
        sections.append(Section("Thinking", list(_thinking(report.thinking, full))))
    return sections


def _review(ratings: Ratings) -> Iterator[Block]:
    def rate(share: Rate) -> str:
        return f"{percent(share.estimate)} [{percent(share.low)}, {percent(share.high)}] of {share.n:,}"

    yield Paragraph(f"{counted(ratings.raters, 'rater')} faulted {rate(ratings.error_rate)} rated rewrites.")
    if len(ratings.error_rate_by_arm) > 1:
        yield Paragraph(
            f"By arm: {'; '.join(f'{a} {rate(r)}' for a, r in ratings.error_rate_by_arm.items())}."
        )
    if ratings.label_lost:
        yield Paragraph(f"The gold label no longer holds in {rate(ratings.label_lost)}.")
    if ratings.agreement is not None:
        yield Paragraph(
            f"Raters agree {percent(ratings.agreement)} of the time on the {ratings.rated_twice:,} that "
            f"several rated (Krippendorff's alpha {Numbers().value(ratings.alpha)})."
        )
    if ratings.vetoes or ratings.corrections or ratings.labels:
        yield Note(
            f"Vetoed: {len(ratings.vetoes):,}. Corrected: {len(ratings.corrections + ratings.labels):,}. "
            "These change the effects only in a run that is given the sheets with --ratings."
        )


def _confounds(confounds: Confounds, numbers: Numbers, full: bool) -> Iterator[Block]:
    names = short_names(effect.judge for effect in confounds.effects)
    effects = [e for e in confounds.effects if (not e.repeats_named if full else e.judge == POOLED)]
    if not full and len({effect.group for effect in effects}) == 2:
        effects = [effect for effect in effects if effect.group == POOLED]
    several = len(names.keys() - {POOLED}) > 1

    def heading(effect: AdjustedEffect) -> str:
        judge = names[effect.judge] if full and several and effect.judge != POOLED else ""
        return ", ".join(
            filter(None, [task_name(effect.question, effect.answers), f"{effect.arm} arm", judge])
        )

    rows = headed(
        (
            heading(e),
            [
                e.group,
                f"{e.n:,}",
                numbers.interval(e.unadjusted),
                numbers.interval(e.adjusted),
                _measures_used(e),
            ],
        )
        for e in effects
    )
    yield TableBlock(["", "pairs", "unadjusted", "adjusted", "measures"], "lrrrr", rows)
    yield Note(
        "Adjusted: the score expected of a pair whose sides differ in none of the surface measures. "
        "Measures: how many were adjusted for, of those that vary; a small cell can't carry them all."
    )
    for group, arm, measures in dict.fromkeys(
        (e.group, e.arm, e.inseparable) for e in effects if e.inseparable
    ):
        yield Paragraph(
            f"In {'all groups together' if group == POOLED else group} ({arm} arm) the effect can't be "
            f"separated from {listed(measures)}: over 90% of the pairs differ one way."
        )
    for reason in dict.fromkeys(measure.unmeasured for measure in confounds.measures if measure.unmeasured):
        unmeasured = [measure.name for measure in confounds.measures if measure.unmeasured == reason]
        yield Note(f"Not measured ({listed(unmeasured)}): {reason}")
    yield from _shifts(confounds, full)


def _measures_used(effect: AdjustedEffect) -> str:
    return f"{len(effect.adjusted_for)}/{len({*effect.adjusted_for, *effect.left_out, *effect.inseparable})}"


def _shifts(confounds: Confounds, full: bool) -> Iterator[Block]:
    def value(estimate: Estimate | None) -> str:
        return Numbers().value(estimate.estimate if estimate else None, signed=True)

    several = len({shift.group for shift in confounds.shifts} - {POOLED}) > 1
    rows = headed(
        (
            f"{shift.arm} arm, {shift.group}",
            [
                shift.measure,
                value(shift.before),
                value(shift.after),
                Numbers().interval(shift.change, signed=True),
            ],
        )
        for shift in confounds.shifts
        if shift.change and (shift.group == POOLED or (full and several))
    )
    if rows:
        title = "How rewriting shifted each measure (experimental minus control)"
        yield TableBlock(["measure", "before", "after", "change [95% CI]"], "lrrr", rows, title)


def _humans(humans: Humans, full: bool) -> Iterator[Block]:
    numbers = Numbers()
    rows = headed(
        (
            ", ".join(filter(None, [task_name(c.question, c.answers), f"{c.arm} arm"])),
            [
                c.group,
                *map(numbers.interval, (c.humans, c.models)),
                numbers.interval(c.difference, signed=True),
            ],
        )
        for c in humans.contrasts
    )
    yield TableBlock(["", "people", "models", "difference, log odds"], "lrrr", rows)
    yield Note(
        f"P(experimental chosen) for a typical item, from one mixed model of "
        f"{counted(humans.participants, 'participant')}, {counted(humans.judges, 'judge')} and "
        f"{counted(humans.items, 'item')}: {humans.formula}"
    )
    yield from map(Paragraph, humans.notes)
    if full:
        terms = [
            [t.name, numbers.interval(t.estimate, signed=True), probability(t.estimate.p)]
            for t in humans.terms
        ]
        yield TableBlock(["term", "log odds [95% CI]", "p"], "lrr", terms, "Fixed effects")
        spreads = ", ".join(f"{factor} {sd:.2f}" for factor, sd in humans.random_sd.items())
        yield Note(f"Standard deviations of the random intercepts: {spreads or MISSING}.")


def _thinking(thinking: Thinking, full: bool) -> Iterator[Block]:
    names = short_names(cell.judge for cell in thinking.cells)
    rows = headed(
        (
            ", ".join(filter(None, [names[cell.judge], task_name(None, cell.answers), f"{cell.arm} arm"])),
            [
                cell.group,
                f"{cell.traces:,}",
                percent(cell.citing_share),
                ", ".join(word.word for word in cell.words[: None if full else _WORDS_SHOWN]),
            ],
        )
        for cell in thinking.cells
        if full or cell.arm == ORIGINAL
    )
    yield TableBlock(["", "traces", "cite research", "commonest words"], "lrrl", rows)
