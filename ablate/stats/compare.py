"""Trials in, effects and verdicts out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from ablate.errors import InputError
from ablate.stats.effects import Measured, measure
from ablate.stats.families import with_q
from ablate.stats.judges import position_bias, unscored
from ablate.stats.margins import MARGIN, RELATIVE_MARGIN, Margins
from ablate.stats.needed import needed
from ablate.stats.pairing import Scores, cells, fill_copies
from ablate.stats.results import LOSSES, ORIGINAL, Comparison, Effect, Estimate, Split
from ablate.stats.trials import BLANK, Trials
from ablate.stats.verdicts import decide, differs, specificity, within

MOST_SPLIT_VALUES = 1000
_FAMILY = (
    "the Benjamini-Hochberg procedure, separately for each arm and each kind of test (before, after and "
    "change, for example), and separately for the overall results and for those of single judges and groups."
)
_SPLIT_FAMILIES = " The results split by a column were corrected on their own."


def compare_scores(
    scores: Scores,
    *,
    margin: float = MARGIN,
    relative_margin: float = RELATIVE_MARGIN,
    by: Sequence[str] = (),
) -> Comparison:
    """`by` names columns to split the effects by."""
    margins, read = Margins(margin, relative_margin), scores.trials
    splitting = {column: _split_values(read, column) for column in by}
    [effects] = _effects(read, [scores], margins, has_headline=True)
    return Comparison(
        effects=effects,
        position_bias=tuple(
            bias for arm in (ORIGINAL, *read.fates) for bias in position_bias(scores.of(arm), arm)
        ),
        unscored=tuple(unscored(scores.expected_rows())),
        margin=margin,
        relative_margin=relative_margin,
        family=_FAMILY + _SPLIT_FAMILIES * bool(by),
        score=read.score,
        splits=tuple(
            split for column, values in splitting.items() for split in _splits(read, column, values, margins)
        ),
        notes=read.notes,
    )


def _split_values(trials: Trials, column: str) -> pd.Categorical:
    trials.columns.require([column])
    if column.strip().lower() in ("arm", "order", "score"):
        raise InputError(f"Can't split by '{column}': each effect needs all its values. Name another column.")
    values = trials.columns.kinds(column)
    if len(values.categories) > MOST_SPLIT_VALUES:
        raise InputError(
            f"Can't split by '{column}': it has {len(values.categories):,} values, and the limit is "
            f"{MOST_SPLIT_VALUES:,}. Add a column that sorts them into a few kinds, and split by that."
        )
    return values


def _splits(trials: Trials, column: str, values: pd.Categorical, margins: Margins) -> Iterator[Split]:
    parts = {str(value): Scores(trials, rows) for value, rows in trials.rows.groupby(pd.Series(values))}
    for value, effects in zip(
        parts, _effects(trials, list(parts.values()), margins, has_headline=False), strict=True
    ):
        yield Split(column, value or BLANK, effects)


def _effects(
    trials: Trials, parts: Sequence[Scores], margins: Margins, *, has_headline: bool
) -> list[tuple[Effect, ...]]:
    """Each part's rows. An arm's tests are corrected over all the parts together, the headline's apart."""
    effects: list[tuple[Effect, ...]] = [() for _ in parts]
    for arm in trials.fates or [ORIGINAL]:
        tables = [list(cells(part.paired(arm))) for part in parts]
        measured = [measure(cell, arm, trials) for table in tables for cell in table if cell.copy_of is None]
        in_headline = [has_headline and row.whole for row in measured]
        families = {
            family: _corrected([row for row, own in zip(measured, in_headline, strict=True) if own == family])
            for family in set(in_headline)
        }
        concluded = (_conclude(next(families[family]), margins) for family in in_headline)
        for index, table in enumerate(tables):
            effects[index] += fill_copies(table, concluded)
    return effects


def _corrected(rows: Sequence[Measured]) -> Iterator[Measured]:
    effects = [row.effect for row in rows]
    families = (
        [effect.before for effect in effects],
        [effect.after or Estimate() for effect in effects],
        [effect.change or Estimate() for effect in effects],
        [effect.placebo or Estimate() for effect in effects],
        [effect.survival.difference if effect.survival else Estimate() for effect in effects],
    )
    for row, before, after, change, placebo, difference in zip(rows, *map(with_q, families), strict=True):
        effect = replace(
            row.effect,
            before=before,
            after=row.effect.after and after,
            change=row.effect.change and change,
            placebo=row.effect.placebo and placebo,
            survival=row.effect.survival and replace(row.effect.survival, difference=difference),
        )
        yield replace(row, effect=effect)


def _conclude(row: Measured, margins: Margins) -> Effect:
    effect, kept = row.effect, row.kept
    before, after, change = effect.before, effect.after, effect.change
    if before.p is not None:
        effect = replace(effect, within_margin=within(kept.design, kept.before, margins.absolute))
    if after is None or change is None:
        return effect
    if row.skewed:
        return replace(effect, verdict="inconclusive", remaining=None)
    verdict = decide(kept, row.with_lost, before, after, change, margins)
    remaining = effect.remaining if differs(before) else None
    effect = replace(
        effect, verdict=verdict, remaining=remaining, retained=remaining.estimate if remaining else None
    )
    if verdict in ("persists", "inconclusive"):
        return replace(effect, needed=needed(kept, row.with_lost, before, change, margins))
    if verdict in (*LOSSES, "stronger") and row.placebo and effect.placebo:
        found = specificity(*row.placebo, effect.placebo, change.estimate or 0.0, margins)
        return replace(effect, specificity=found, not_specific=found == "not_specific")
    return effect
