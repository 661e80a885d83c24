"""The sections for what was added to a finished run: ratings, confounds, people and thinking."""

from collections.abc import Iterator

from ablate.analyses.results import Confounds, Humans, Thinking
from ablate.reporting.blocks import Block, Note, Paragraph, Section, Table
from ablate.reporting.meanings import review_in_words
from ablate.reporting.model import Report
from ablate.reporting.numerals import MISSING, Numbers, counted, numbers_for, percent, probability
from ablate.reporting.wording import commas, joined, short_names, task_name
from ablate.reviewing.results import Ratings
from ablate.stats.results import ORIGINAL, POOLED

_WORDS_SHOWN = 8


def analysis_sections(report: Report, *, full: bool) -> list[Section]:
    review, confounds, humans, thinking = report.review, report.confounds, report.humans, report.thinking
    sections = [
        Section("Review", _review(review) if review else ()),
        Section("Confounds", _confounds(confounds, numbers_for(report), full) if confounds else ()),
        Section("People and models", _humans(humans, full) if humans else ()),
        Section("Thinking", [_thinking(thinking, full)] if thinking else ()),
    ]
    return list(filter(None, sections))


def _review(ratings: Ratings) -> Iterator[Block]:
    yield from map(Paragraph, review_in_words(ratings))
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
    several = full and len(names.keys() - {POOLED}) > 1
    table = Table(["", "pairs", "unadjusted", "adjusted", "measures"], "lrrrr")
    for e in effects:
        judge = names[e.judge] if several and e.judge != POOLED else ""
        used = f"{len(e.adjusted_for)}/{len({*e.adjusted_for, *e.left_out, *e.inseparable})}"
        scores = map(numbers.interval, (e.unadjusted, e.adjusted))
        table.add(e.group, e.n, *scores, used, under=commas(task_name(e.question, e.answers, e.arm), judge))
    yield table
    yield Note(
        "Adjusted: the score expected of a pair whose sides differ in none of the surface measures. "
        "Measures: how many were adjusted for, of those that vary; a small cell can't carry them all."
    )
    for group, arm, tied in dict.fromkeys((e.group, e.arm, e.inseparable) for e in effects if e.inseparable):
        yield Paragraph(
            f"In {'all groups together' if group == POOLED else group} ({arm} arm) the effect can't be "
            f"separated from {joined(tied)}: over 90% of the pairs differ one way."
        )
    for reason in dict.fromkeys(measure.unmeasured for measure in confounds.measures if measure.unmeasured):
        unmeasured = [measure.name for measure in confounds.measures if measure.unmeasured == reason]
        yield Note(f"Not measured ({joined(unmeasured)}): {reason}")
    yield _shifts(confounds, full)


def _shifts(confounds: Confounds, full: bool) -> Table:
    title = "How rewriting shifted each measure (experimental minus control)"
    table, numbers = Table(["measure", "before", "after", "change [95% CI]"], "lrrr", title), Numbers()
    by_group = full and len({shift.group for shift in confounds.shifts} - {POOLED}) > 1
    for shift in confounds.shifts:
        if shift.change and (shift.group == POOLED or by_group):
            levels = (numbers.estimate(level, signed=True) for level in (shift.before, shift.after))
            change = numbers.interval(shift.change, signed=True)
            table.add(shift.measure, *levels, change, under=f"{shift.arm} arm, {shift.group}")
    return table


def _humans(humans: Humans, full: bool) -> Iterator[Block]:
    table, interval = Table(["", "people", "models", "difference, log odds"], "lrrr"), Numbers().interval
    for c in humans.contrasts:
        figures = interval(c.humans), interval(c.models), interval(c.difference, signed=True)
        table.add(c.group, *figures, under=task_name(c.question, c.answers, c.arm))
    yield table
    yield Note(
        f"P(experimental chosen) for a typical item, from one mixed model of "
        f"{counted(humans.participants, 'participant')}, {counted(humans.judges, 'judge')} and "
        f"{counted(humans.items, 'item')}: {humans.formula}"
    )
    yield from map(Paragraph, humans.notes)
    if full:
        terms = Table(["term", "log odds [95% CI]", "p"], "lrr", "Fixed effects")
        for term in humans.terms:
            terms.add(term.name, interval(term.estimate, signed=True), probability(term.estimate.p))
        yield terms
        spreads = ", ".join(f"{factor} {sd:.2f}" for factor, sd in humans.random_sd.items())
        yield Note(f"Standard deviations of the random intercepts: {spreads or MISSING}.")


def _thinking(thinking: Thinking, full: bool) -> Table:
    table = Table(["", "traces", "cite research", "commonest words"], "lrrl")
    names = short_names(cell.judge for cell in thinking.cells)
    for cell in thinking.cells:
        if full or cell.arm == ORIGINAL:
            words = ", ".join(word.word for word in cell.words[: None if full else _WORDS_SHOWN])
            heading = commas(names[cell.judge], task_name(None, cell.answers, cell.arm))
            table.add(cell.group, cell.traces, percent(cell.citing_share), words, under=heading)
    return table
