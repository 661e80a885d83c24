"""Tests of means: CR2 errors with Satterthwaite degrees of freedom (Bell and McCaffrey 2002), p and q."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from ablate.stats.results import Estimate, Ratio

Floats = NDArray[np.float64]
Codes = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

ALPHA = 0.05
UNSEEN_SPREAD = 1.5
"""Over n, the standard error of n scores that don't vary: about the rule of three."""
ROUNDING = 1e-6
"""Scores this close are the same score; single-precision probabilities are no more exact."""


@dataclass(frozen=True)
class Fit:
    """A mean or coefficient. `se` and `df` are NaN where no interval can be estimated."""

    value: float
    se: float = np.nan
    df: float = np.nan
    se_assumed: bool = False

    def estimate(self, null: float = 0.0) -> Estimate:
        if np.isnan(self.se):
            return Estimate(None if np.isnan(self.value) else self.value)
        half_width = float(special.stdtrit(self.df, 1 - ALPHA / 2)) * self.se
        p = float(2 * special.stdtr(self.df, -abs(self.value - null) / self.se))
        low, high = self.value - half_width, self.value + half_width
        return Estimate(self.value, low, high, self.se, self.df, p, se_assumed=self.se_assumed)

    def exceeds(self, limit: float) -> bool:
        """By a one-sided test."""
        return bool(self.value - special.stdtrit(self.df, 1 - ALPHA) * self.se > limit)


class Design:
    """Which cluster and class each item is in. Fits a weighted sum of the classes' means.

    This is least squares on class indicators, where CR2's matrices have a closed form that takes linear time.
    By default classes weigh the same: one class gives the mean, and gold labels give balanced accuracy.
    `weights` go with the classes in sorted order. An item stands for `counts` identical ones.
    """

    def __init__(
        self,
        clusters: Codes,
        classes: Codes | None = None,
        weights: Floats | None = None,
        counts: Floats | None = None,
    ) -> None:
        names, cluster = np.unique(clusters, return_inverse=True)
        classes = np.zeros_like(cluster) if classes is None else classes
        labels, self._class = np.unique(classes, return_inverse=True)
        self.clusters, self.classes = len(names), len(labels)
        self._counts = np.ones(len(cluster)) if counts is None else counts
        self._df = np.nan
        if not self.classes:
            return
        self._weights = np.full(self.classes, 1 / self.classes) if weights is None else weights
        self._class_size = np.bincount(self._class, self._counts)

        # A block is the items of one class in one cluster.
        blocks, self._block = np.unique(cluster * self.classes + self._class, return_inverse=True)
        self._block_cluster, block_class = np.divmod(blocks, self.classes)
        size, class_size = np.bincount(self._block, self._counts), self._class_size[block_class]
        spread_out = np.bincount(block_class) > 1
        usable = spread_out[block_class]
        self._adjusted = np.zeros(len(blocks))
        weight, leverage = self._weights[block_class] / class_size, size / class_size
        self._adjusted[usable] = weight[usable] / np.sqrt(1 - leverage[usable])
        # A class that lies in one cluster tells no more about its mean than one score would.
        self._floors = UNSEEN_SPREAD * np.abs(self._weights) / np.where(spread_out, self._class_size, 1)
        self._confined = ~spread_out
        if spread_out.any():
            shared = size * self._adjusted / np.sqrt(class_size)
            if self.classes == 1:  # a sparse matrix would take most of the time
                products = np.array([shared @ shared])
            else:
                by_class = sparse.csr_array((shared, (self._block_cluster, block_class)))
                products = (by_class.T @ by_class).data
            self._df = satterthwaite(
                own=np.bincount(self._block_cluster, size * self._adjusted**2),
                shared=np.bincount(self._block_cluster, shared**2),
                shared_squares=float(products @ products),
            )

    def fit(self, values: Floats) -> Fit:
        if not self.classes:
            return Fit(np.nan)
        means = self._by_class(self._counts * values) / self._class_size
        value = float(self._weights @ means)
        if np.isnan(self._df):
            return Fit(value)
        residuals = values - means[self._class]
        block_sums = np.bincount(self._block, self._counts * residuals)
        se = float(np.linalg.norm(np.bincount(self._block_cluster, self._adjusted * block_sums)))
        flat = self._by_class(np.abs(residuals) > ROUNDING) == 0
        # Clusters with the very same mean show no spread either, however their items vary.
        if se < ROUNDING * self._floors.min():
            flat[:] = True
        floor = float(self._floors[flat | self._confined].max(initial=0))
        return Fit(value, max(se, floor), self._df, floor > se)

    def _by_class(self, values: NDArray[Any]) -> NDArray[Any]:
        """Sums. Counting into a single bin is several times slower than adding up."""
        return values.sum(keepdims=True) if self.classes == 1 else np.bincount(self._class, values)


def fieller(design: Design, before: Floats, after: Floats) -> Ratio | None:
    """The ratios r of the means for which after - r * before does not differ from 0 (Fieller 1954)."""
    b, a, change = design.fit(before), design.fit(after), design.fit(after - before)
    t2 = float(special.stdtrit(b.df, 1 - ALPHA / 2)) ** 2
    square = b.value**2 - t2 * b.se**2
    if not square > 0:  # before does not differ from 0, so the interval has no bounds
        return None
    # Taken from the change's error, so that the interval excludes 1 where the change differs from 0.
    covariance = (b.se**2 + a.se**2 - change.se**2) / 2
    # Scores that don't vary have a floor on their error, and so does an exact ratio.
    ratio = a.value / b.value
    least = design.fit(after - ratio * before).se ** 2 + 2 * ratio * covariance - (ratio * b.se) ** 2
    linear = b.value * a.value - t2 * covariance
    root = math.sqrt(max(linear**2 - square * (a.value**2 - t2 * max(a.se**2, least)), 0))
    return Ratio(ratio, (linear - root) / square, (linear + root) / square)


def satterthwaite(own: NDArray[Any], shared: NDArray[Any], shared_squares: float) -> float:
    """tr(W)² / tr(W²) for W = diag(own) - UU', given the rows' squared norms and the sum of (U'U)²."""
    return float((own - shared).sum() ** 2 / (own @ own - 2 * own @ shared + shared_squares))


def with_q(family: Sequence[Estimate | None]) -> list[Estimate | None]:
    """Benjamini-Hochberg. Estimates that have no test are no part of the family, and stay as they are."""
    # scipy.stats has this too, but takes longer to import than most comparisons take to run.
    p = np.array([e.p for e in family if e and e.p is not None])
    falling = np.argsort(-p)
    q = np.empty(len(p))
    q[falling] = np.minimum.accumulate(p[falling] * len(p) / np.arange(len(p), 0, -1))
    adjusted = iter(q.tolist())
    return [replace(e, q=next(adjusted)) if e and e.p is not None else e for e in family]


def corrected[Row: Any](rows: Sequence[Row], *fields: str) -> list[Row]:
    """The rows with their `q`. The estimates in each of the `fields` are one family."""
    families = {name: with_q([getattr(row, name) for row in rows]) for name in fields}
    return [replace(row, **{name: families[name][i] for name in fields}) for i, row in enumerate(rows)]
