"""Tests how strongly each word points to a label or a side. docs/discover.md describes the tests."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, stats

from ablate.discovery.words import WordTable, summed
from ablate.items.item import CONTROL, EXPERIMENTAL

FEWEST_ITEMS = 5
LEVEL = 0.05
CORRECT = "correct"
_Floats = NDArray[np.float64]


@dataclass(frozen=True)
class GiveAway:
    cue: str
    label: str
    n: int
    """The items that hold it; for pairs and choices, in one alternative only."""
    share: float
    """Of those, the share in which it points to `label`."""
    chance: float
    """The share that a word with no tie to the answer would have."""
    coverage: float
    p: float
    q: float
    example: str


def rank(table: WordTable) -> list[GiveAway]:
    """Every word that enough items hold, by rising p."""
    holds = table.holds
    if not table.labels:  # a word counts only where it is in one of an item's alternatives alone
        holds = holds.multiply(sparse.csr_array(summed(holds, table.owner) == 1)[table.owner]).tocsr()
    n = holds.sum(axis=0)
    tested = np.flatnonzero(n >= FEWEST_ITEMS)
    if not len(tested):
        return []
    holds, n = holds[:, tested].tocsc(), n[tested]
    target, hits, chance, p = (_by_label if table.labels else _by_alternative)(table, holds, n)
    names = table.labels or (CONTROL, EXPERIMENTAL)
    is_choice = not table.labels and not table.items[0].is_pair
    if not table.labels and not is_choice:
        hits = np.where(target, hits, n - hits)
    q = stats.false_discovery_control(p)
    found = []
    for column in np.lexsort((-n, -np.abs(hits - n * chance), p)).tolist():
        rows = holds.indices[holds.indptr[column] : holds.indptr[column + 1]]
        example = table.texts[rows[np.argmax(table.target[rows] == target[column])]]
        label, count = CORRECT if is_choice else names[target[column]], int(n[column])
        figures = (hits[column] / count, chance[column], count / len(table.items), p[column], q[column])
        share, expected, coverage, own_p, own_q = map(float, figures)
        cue = table.cues[tested[column]]
        found.append(GiveAway(cue, label, count, share, expected, coverage, own_p, own_q, example))
    return found


def _by_alternative(table: WordTable, holds: Any, n: Any) -> tuple[Any, _Floats, _Floats, _Floats]:
    """A two-sided binomial test of how often a word is in the right alternative."""
    chances = 1 / np.bincount(table.owner)[table.owner]
    hits, chance = holds.T @ table.target.astype(float), holds.T @ chances / n
    effect = _design_effect(table, holds, table.target - chances, np.zeros(len(n)))
    high, low = (
        stats.beta.cdf(expected, np.maximum(count / effect, 1e-9), (n - count) / effect + 1)
        for count, expected in ((hits, chance), (n - hits, 1 - chance))
    )
    return (hits >= n * chance).astype(int), hits, chance, np.minimum(2 * np.minimum(high, low), 1)


def _by_label(table: WordTable, holds: Any, n: Any) -> tuple[Any, _Floats, _Floats, _Floats]:
    """Fisher's one-sided test for each label against the rest. The best is corrected for their number."""
    total, best = len(table.texts), np.full(len(n), np.inf)
    target, hits, chance = np.zeros(len(n), int), np.zeros(len(n)), np.zeros(len(n))
    for label in range(len(table.labels)):
        has_label = (table.target == label).astype(float)
        both, size = holds.T @ has_label, has_label.sum()
        effect = _design_effect(table, holds, has_label - size / total, n / total)
        # Each cell is rounded so as to weaken the tie.
        cells = np.array([both, both - n, both - size, total - n - size + both])
        cells = np.abs(np.floor(cells / effect + 1e-9))
        over = np.flatnonzero(both * total >= n * size)
        (a, b, c, d), places = np.unique(cells[:, over], axis=1, return_inverse=True)
        p = np.full(len(n), np.inf)
        p[over] = stats.hypergeom.sf(a - 1, np.maximum(a + b + c + d, 1), a + c, a + b)[places]
        wins = p < best
        best[wins], target[wins], hits[wins], chance[wins] = p[wins], label, both[wins], size / total
    return target, hits, chance, np.minimum(best * len(table.labels), 1)


def _design_effect(table: WordTable, holds: Any, residuals: _Floats, centre: _Floats) -> _Floats:
    """For each word, how many items are worth one independent item (Rao and Scott's correction).

    It is the variance of the sum of (holds - centre) * residual by clusters, over that by items.
    """
    if table.clusters.max() + 1 == len(table.items):
        return np.ones(len(centre))

    def variance(groups: NDArray[np.intp]) -> Any:
        own, whole = summed(holds.multiply(residuals[:, None]), groups), np.bincount(groups, residuals)
        return own.power(2).sum(axis=0) - 2 * centre * (own.T @ whole) + centre**2 * (whole @ whole)

    by_cluster, by_item = variance(table.clusters[table.owner]), variance(table.owner)
    return np.asarray(np.maximum(by_cluster / np.maximum(by_item, 1e-6), 1))
