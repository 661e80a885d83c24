"""Trials in, effects and verdicts out."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

import pandas as pd

from ablate.errors import InputError
from ablate.stats.effects import family_of_effects
from ablate.stats.intervals import Design
from ablate.stats.pairing import Cell, Scores, cells, rows_for, task_names
from ablate.stats.results import ORIGINAL, Effect, Margins, PositionBias, Split, Unscored
from ablate.stats.trials import BLANK, Fate, Trials, renamed

MOST_SPLIT_VALUES = 1000
FAMILY = (
    "the Benjamini-Hochberg procedure, separately for each arm and each kind of test (before, after and "
    "change, for example), and separately for the overall results and for those of single judges and groups."
)
SPLIT_FAMILIES = " The results split by a column were corrected on their own."


def effects(scores: Scores, margins: Margins) -> tuple[Effect, ...]:
    return _tables(scores.trials, [scores], margins, has_headline=True)[0]


def splits(trials: Trials, margins: Margins, by: Sequence[str]) -> Iterator[Split]:
    """The effects for each value of the columns `by`."""
    for column, values in {column: _split_values(trials, column) for column in by}.items():
        parts = {str(value): Scores(trials, rows) for value, rows in trials.rows.groupby(pd.Series(values))}
        tables = _tables(trials, list(parts.values()), margins, has_headline=False)
        yield from (Split(column, value, own) for value, own in zip(parts, tables, strict=True))


def _split_values(trials: Trials, column: str) -> pd.Categorical:
    trials.columns.require([column])
    if column.strip().lower() in ("arm", "order", "score"):
        raise InputError(f"Can't split by '{column}': each effect needs all its values. Name another column.")
    values = renamed(trials.columns.kinds(column), "", BLANK)
    if len(values.categories) > MOST_SPLIT_VALUES:
        raise InputError(
            f"Can't split by '{column}': it has {len(values.categories):,} values, and the limit is "
            f"{MOST_SPLIT_VALUES:,}. Add a column that sorts them into a few kinds, and split by that."
        )
    return values


def _tables(
    trials: Trials, parts: Sequence[Scores], margins: Margins, *, has_headline: bool
) -> list[tuple[Effect, ...]]:
    """Each part's rows. An arm's tests are corrected over all the parts together, the headline's apart."""
    found: list[tuple[Effect, ...]] = [() for _ in parts]
    for arm in trials.fates or [ORIGINAL]:
        tables = [list(cells(part.paired(arm), arm)) for part in parts]
        rows: dict[Cell, Effect] = {}
        for headline in (True, False):
            family = [cell for table in tables for cell in table if (has_headline and cell.whole) == headline]
            rows |= rows_for(family, partial(family_of_effects, trials, margins))
        for index, table in enumerate(tables):
            found[index] += tuple(rows[cell] for cell in table)
    return found


def position_bias(scores: Scores) -> Iterator[PositionBias]:
    """Cue-only items stay out: no judge saw them."""
    for arm in (ORIGINAL, *scores.trials.fates):
        units, keys = scores.of(arm), ["judge", "question", "answers"]
        judged = units.loc[units["fate"] == Fate.REWRITTEN, [*keys, "cluster", "first", "second"]].dropna()
        for (judge, *task), part in judged.groupby(keys):
            first, second = part["first"].to_numpy(), part["second"].to_numpy()
            gap = Design(part["cluster"].to_numpy()).fit(first - second).estimate()
            shares = float(first.mean()), float(second.mean())
            yield PositionBias(str(judge), *task_names(*task), arm, len(part), *shares, gap, in_choices=True)


def unscored(scores: Scores) -> Iterator[Unscored]:
    rows = scores.expected_rows()
    missing = rows[rows["score"].isna()]
    totals = rows.groupby(["judge", "arm"]).size().to_dict() if len(missing) else {}
    for (judge, arm), part in missing.groupby(["judge", "arm"]):
        problems = Counter(problem or "unknown" for problem in part["problem"])
        yield Unscored(str(judge), str(arm), totals[judge, arm], len(part), dict(problems.most_common()))
