"""Benjamini-Hochberg over a family of tests."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ablate.stats.results import Estimate


def with_q(family: Sequence[Estimate]) -> list[Estimate]:
    """Estimates that have no test are no part of the family, and come back as they are."""
    # scipy.stats has this too, but takes longer to import than most comparisons take to run.
    p = np.array([estimate.p for estimate in family if estimate.p is not None])
    falling = np.argsort(-p)
    q = np.empty(len(p))
    q[falling] = np.minimum.accumulate(p[falling] * len(p) / np.arange(len(p), 0, -1))
    adjusted = iter(q.tolist())
    return [e if e.p is None else replace(e, q=next(adjusted)) for e in family]
