"""Benjamini-Hochberg over a family of tests."""

from collections.abc import Sequence
from dataclasses import replace

from scipy.stats import false_discovery_control

from ablate.stats.results import Estimate


def with_q(family: Sequence[Estimate]) -> list[Estimate]:
    """Estimates that have no test are no part of the family, and come back as they are."""
    tested = [estimate.p for estimate in family if estimate.p is not None]
    adjusted = iter(false_discovery_control(tested))
    return [e if e.p is None else replace(e, q=float(next(adjusted))) for e in family]
