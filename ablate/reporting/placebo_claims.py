"""Which claims about the placebo a reader is shown. The figures in `report.json` stay as they are."""

from collections.abc import Sequence
from dataclasses import replace

from ablate.reporting.model import Report, overall
from ablate.stats.results import CHANGES, POOLED, Effect, Split

FEWEST_FLIPS = 10
"""The t-test behind `specific` can pass on four flipped items, where an exact test would not."""


def as_stated(report: Report) -> Report:
    """With no contrast in a row that averages opposite changes, and no `specific` on a few flips."""

    def stated(effects: Sequence[Effect], splits: Sequence[Split] = ()) -> tuple[Effect, ...]:
        opposed = _opposed(effects, splits)
        return tuple(_stated(report, e, opposed=_cell(e, e.judge, e.group) in opposed) for e in effects)

    splits = tuple(replace(split, effects=stated(split.effects)) for split in report.splits)
    return replace(report, effects=stated(report.effects, report.splits), splits=splits)


def has_few_flips(report: Report, effect: Effect) -> bool:
    """Whether scores move by whole items, and a few make up the change or its excess over the placebo."""
    flips = abs((effect.placebo and effect.placebo.estimate) or 0) * (effect.placebo_n or 0)
    if effect.flipped is not None:  # balanced accuracy magnifies the flips in a small class
        flips = min(flips, effect.flipped * effect.n)
    elif not report.score or (report.score == "probability" and effect.leaning):
        return False
    return round(flips, 6) < FEWEST_FLIPS


def _stated(report: Report, effect: Effect, *, opposed: bool) -> Effect:
    if effect.placebo and opposed:
        return replace(effect, placebo=None, specificity=None, not_specific=False)
    if effect.specificity == "specific" and has_few_flips(report, effect):
        return replace(effect, specificity="undetermined")
    return effect


def _opposed(effects: Sequence[Effect], splits: Sequence[Split]) -> set[object]:
    """The pooled cells in which one judge, group or value of a column fell and another rose."""
    parts = [("judge", _cell(e, POOLED, e.group), e) for e in effects if e.judge != POOLED]
    parts += [("group", _cell(e, e.judge, POOLED), e) for e in effects if e.group != POOLED]
    parts += [(s.column, _cell(e, POOLED, POOLED), e) for s in splits for e in overall(s.effects)]
    moves = {(kind, cell, e.shift < 0) for kind, cell, e in parts if e.verdict in CHANGES}
    return {cell for kind, cell, fell in moves if (kind, cell, not fell) in moves}


def _cell(effect: Effect, judge: str, group: str) -> object:
    return effect.question, effect.answers, effect.arm, judge, group
