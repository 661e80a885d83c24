"""Is the effect still there between passages that don't differ on the surface?"""

from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from ablate.analyses.measures import measure_texts, read_norms
from ablate.analyses.results import AdjustedEffect, Confounds, Shift
from ablate.errors import InputError
from ablate.items.item import CONTROL, EXPERIMENTAL
from ablate.progress import SILENT, Progress
from ablate.stats.intervals import ROUNDING, Design, Fit, Floats, corrected
from ablate.stats.pairing import Cell, ItemMeans, Scores, cells, named_then_pooled, rows_for
from ablate.stats.regression import covariate_basis, fit_intercept
from ablate.stats.results import ORIGINAL, Score
from ablate.stats.trials import KEPT, Fate, Trials, read_trials
from ablate.text.parser import Parser

_ONE_SIDED = 0.9
_PAIRS_PER_COEFFICIENT = 5


def analyze_confounds(
    trials: pd.DataFrame,
    texts: Mapping[str, Mapping[str, Mapping[str, str]]],
    parser: Parser,
    norms: Path | None = None,
    progress: Progress = SILENT,
    score: Score | None = None,
) -> Confounds:
    """`texts` is arm -> item id -> field -> text, the original arm included."""
    read = read_trials(trials, score)
    pairs = {arm: _pairs(read, arm, texts.get(arm, {})) for arm in (ORIGINAL, *read.fates)}
    passages = pd.Index([text for arm in pairs.values() for text in arm.to_numpy().flat]).unique()
    measures, table = measure_texts(list(passages), parser, read_norms(norms) if norms else None, progress)
    differences = {arm: _differences(sides, table) for arm, sides in pairs.items()}

    scores = Scores(read)
    effects = [row for arm in pairs for row in _adjusted_effects(scores.of(arm), arm, differences[arm])]
    items = read.rows.drop_duplicates("item")
    shifts = [shift for arm in read.fates or [ORIGINAL] for shift in _shifts(items, arm, differences)]
    return Confounds(measures, tuple(effects), tuple(shifts))


def _pairs(trials: Trials, arm: str, texts: Mapping[str, Mapping[str, str]]) -> pd.DataFrame:
    """The two passages of each item that the arm kept, by the item's code."""
    ids = trials.rows["item"].cat.categories
    texts = {name.strip(): sides for name, sides in texts.items()}
    kept = np.arange(len(ids)) if arm == ORIGINAL else np.flatnonzero(np.isin(trials.fates[arm], KEPT))
    for name in ids[kept]:
        if name not in texts:
            raise InputError(
                f"Item {name!r} has trials in the arm {arm!r}, but no text. Run the study again."
            )
        if texts[name].keys() != {CONTROL, EXPERIMENTAL}:
            raise InputError(
                f"Confounds are differences between a pair's sides, and item {name!r} is not a pair. "
                "Analyze a run whose items have the columns control and experimental."
            )
    return pd.DataFrame([dict(texts[name]) for name in ids[kept]], kept, [CONTROL, EXPERIMENTAL])


def _differences(pairs: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """Experimental minus control; 0 where a side has no value."""
    gaps = table.loc[pairs[EXPERIMENTAL]].to_numpy() - table.loc[pairs[CONTROL]].to_numpy()
    return pd.DataFrame(np.where(np.abs(gaps) > ROUNDING, gaps, 0), pairs.index, table.columns)


def _adjusted_effects(scores: pd.DataFrame, arm: str, gaps: pd.DataFrame) -> list[AdjustedEffect]:
    # Cue-only pairs sit at the intercept with a score that no judge gave, and would pin it to chance.
    table = list(cells(scores[scores["score"].notna() & (scores["fate"] == Fate.REWRITTEN)], arm))
    rows = rows_for(table, lambda own: corrected([_adjust(c, gaps) for c in own], "unadjusted", "adjusted"))
    return list(rows.values())


def _adjust(cell: Cell, differences: pd.DataFrame) -> AdjustedEffect:
    items = ItemMeans(cell)
    scores, clusters = items.mean(cell["score"]), items.codes("cluster")
    chance = float(cell["chance"].mean())
    gaps = {str(name): gap.to_numpy() for name, gap in differences.loc[items.items].items() if gap.any()}
    one_way = {name: max((gap > 0).mean(), (gap < 0).mean()) for name, gap in gaps.items()}
    chosen, covariates = _affordable(gaps, len(scores))
    # Where every pair differs one way, the data say nothing of a pair that doesn't.
    estimable = 1 not in one_way.values() and (chosen or not gaps)
    adjusted = fit_intercept(scores, covariates, clusters) if estimable else Fit(np.nan)
    design = Design(clusters)
    return AdjustedEffect(
        **vars(cell.heading),
        n=len(scores),
        clusters=design.clusters,
        chance=chance,
        unadjusted=design.fit(scores).estimate(chance),
        adjusted=adjusted.estimate(chance),
        adjusted_for=chosen,
        inseparable=tuple(name for name, share in one_way.items() if share > _ONE_SIDED),
        left_out=tuple(name for name in gaps if name not in chosen),
    )


def _affordable(gaps: Mapping[str, Floats], pairs: int) -> tuple[tuple[str, ...], Floats]:
    """As many of the first measures as the cell can bear, each as its difference and that one's sign."""
    covariates = np.array([[gap, np.sign(gap)] for gap in gaps.values()]).reshape(-1, pairs).T
    room = pairs // _PAIRS_PER_COEFFICIENT - 1
    count = len(gaps)
    while count and 2 * count > room and covariate_basis(covariates[:, : 2 * count]).shape[1] > room:
        count -= 1
    return tuple(gaps)[:count], covariates[:, : 2 * count]


def _shifts(items: pd.DataFrame, arm: str, differences: Mapping[str, pd.DataFrame]) -> Iterator[Shift]:
    kept = items[items["item"].cat.codes.isin(differences[arm].index)]
    for group, positions in named_then_pooled(kept["group"], np.arange(len(kept))):
        part = kept.iloc[positions]
        design = Design(part["cluster"].to_numpy())
        before, after = (differences[name].loc[part["item"].cat.codes] for name in (ORIGINAL, arm))
        tested = [before] if arm == ORIGINAL else [before, after, after - before]
        shifts = []
        for name in before.columns:
            fits = [design.fit(gaps[name].to_numpy()).estimate() for gaps in tested]
            shifts.append(Shift(name, group, arm, len(part), *fits))
        yield from corrected(shifts, "before", "after", "change")
