"""How far words alone get: the cross-validated accuracy of a logistic regression."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from ablate.discovery.words import WordTable

_FOLDS = 5
_MOST_ITEMS = 50_000
_MOST_WORDS = 20_000


@dataclass(frozen=True)
class Accuracy:
    accuracy: float
    baseline: float
    """That of always giving the commonest label, or of picking an alternative at random."""
    n: int


def split(table: WordTable) -> list[tuple[Any, Any]]:
    """For each fold, the items to learn from and to score. None where there is nothing to hold out."""
    groups = table.clusters
    if groups.max() + 1 == len(groups):  # an item's copy or mirror image would give its answer away
        texts = np.split(np.array(table.texts, object), np.cumsum(np.bincount(table.owner))[:-1])
        groups, _ = pd.Series(list(map(frozenset, texts))).factorize()
    used = np.sort(np.random.default_rng(0).permutation(len(groups))[:_MOST_ITEMS])
    if (count := min(len(set(groups[used])), _FOLDS)) < 2:
        return []
    folds = GroupKFold(count, shuffle=True, random_state=0).split(used, groups=groups[used])
    return [(used[learn], used[test]) for learn, test in folds]


def score(table: WordTable, folds: list[tuple[Any, Any]]) -> Accuracy | None:
    if not folds:
        return None
    commonest = np.argsort(-table.holds.sum(axis=0), kind="stable")[:_MOST_WORDS]
    holds = table.holds[:, commonest].astype(float)
    answer = _classify if table.labels else _choose
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        right = np.concatenate([answer(table, holds, learn, test) for learn, test in folds])
    used = np.concatenate([test for _, test in folds])
    if table.labels:
        baseline = np.bincount(table.target[used]).max() / len(used)
    else:
        baseline = np.mean(1 / np.bincount(table.owner)[used])
    return Accuracy(float(right.mean()), float(baseline), len(used))


def _classify(table: WordTable, holds: Any, learn: Any, test: Any) -> NDArray[Any]:
    guess = table.target[learn[0]]
    if (table.target[learn] != guess).any():
        guess = LogisticRegression().fit(holds[learn], table.target[learn]).predict(holds[test])
    return np.asarray(guess == table.target[test])


def _choose(table: WordTable, holds: Any, learn: Any, test: Any) -> NDArray[Any]:
    """Learns from what the right alternative has over each wrong one. Tied alternatives share the point."""
    right = np.flatnonzero(table.target)
    wrong = np.flatnonzero(~table.target & np.isin(table.owner, learn))
    weights = np.zeros(holds.shape[1])
    if len(wrong):
        gaps = holds[right[table.owner[wrong]]] - holds[wrong]
        model = LogisticRegression(fit_intercept=False)
        weights = model.fit(sparse.vstack([gaps, -gaps]), np.repeat([1, 0], len(wrong))).coef_[0]
    merit = holds @ weights
    top = np.maximum.reduceat(merit, np.flatnonzero(np.diff(table.owner, prepend=-1)))
    is_top = np.isclose(merit, top[table.owner])
    return np.asarray((is_top[right] / np.bincount(table.owner, is_top))[test])
