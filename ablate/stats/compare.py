"""Trials in, effects and verdicts out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from ablate.errors import InputError
from ablate.stats.columns import TrialTable
from ablate.stats.effects import Measured, measure
from ablate.stats.families import with_q
from ablate.stats.judges import position_bias, unscored
from ablate.stats.margins import MARGIN, RELATIVE_MARGIN, Margins
from ablate.stats.needed import needed
from ablate.stats.pairing import Scores, cells, fill_copies
from ablate.stats.results import LOSSES, ORIGINAL, PLACEBO, Comparison, Effect, Estimate, Split
from ablate.stats.trials import BLANK, Trials, read_trials
from ablate.stats.verdicts import decide, differs

MOST_SPLIT_VALUES = 1000
FAMILY = (
    "Benjamini-Hochberg at 5%, over all the rows of one arm (each judge, group, question and answer format, "
    "and the pooled rows, none twice). Before, after, change, the placebo contrast and dropped minus kept "
    "are a family each. The rows split by a column form families of their own."
)


def compare_trials(
    trials: TrialTable,
    *,
    margin: float = MARGIN,
    relative_margin: float = RELATIVE_MARGIN,
    by: Sequence[str] = (),
) -> Comparison:
    """Only the columns `item`, `arm` and `score` are needed. `by` names columns to split the effects by."""
    margins = Margins(margin, relative_margin)
    read = read_trials(trials)
    splitting = {column: _split_values(read, column) for column in ([by] if isinstance(by, str) else by)}
    scores = Scores(read, read.rows)
    [effects] = _effects(read, [scores], margins)
    return Comparison(
        effects=effects,
        position_bias=tuple(
            bias for arm in (ORIGINAL, *read.fates) for bias in position_bias(scores.of(arm), arm)
        ),
        unscored=tuple(unscored(scores.expected_rows())),
        margin=margin,
        relative_margin=relative_margin,
        family=FAMILY,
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
    for value, effects in zip(parts, _effects(trials, list(parts.values()), margins), strict=True):
        yield Split(column, value or BLANK, effects)


def _effects(trials: Trials, parts: Sequence[Scores], margins: Margins) -> list[tuple[Effect, ...]]:
    """Each part's rows. An arm's tests are corrected over all the parts together."""
    effects: list[tuple[Effect, ...]] = [() for _ in parts]
    for arm in trials.fates or [ORIGINAL]:
        has_placebo = PLACEBO in trials.fates and arm != PLACEBO
        tables = [list(cells(part.paired(arm))) for part in parts]
        measured = [
            measure(cell, arm, has_placebo) for table in tables for cell in table if cell.copy_of is None
        ]
        concluded = (_conclude(row, margins) for row in _corrected(measured))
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
    effect = row.effect
    before, after, change, placebo = effect.before, effect.after, effect.change, effect.placebo
    if after is None or change is None:
        return effect
    if row.skewed:
        return replace(effect, verdict="inconclusive")
    verdict = decide(row.kept, row.dropped, before, after, change, margins)
    size = change.estimate or 0.0
    beyond_placebo = placebo is not None and differs(placebo) and (placebo.estimate or 0.0) * size > 0
    is_open = verdict in ("persists", "inconclusive")
    return replace(
        effect,
        verdict=verdict,
        retained=1 + size / row.kept.effect if differs(before) else None,
        not_specific=verdict in LOSSES and placebo is not None and not beyond_placebo,
        needed=needed(row.kept, row.dropped, before, change, margins) if is_open else None,
    )
