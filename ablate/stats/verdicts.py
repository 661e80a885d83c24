"""Turns tests into a verdict. Each verdict is a claim that a test supports."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ablate.stats.intervals import ALPHA, Codes, Design, Floats
from ablate.stats.margins import Margins
from ablate.stats.results import Estimate, Verdict


@dataclass(frozen=True)
class Sample:
    """Items' scores in two arms, both measured from chance."""

    clusters: Codes
    classes: Codes
    before: Floats
    after: Floats
    counts: Floats | None = None

    @cached_property
    def design(self) -> Design:
        return Design(self.clusters, self.classes, counts=self.counts)

    @cached_property
    def effect(self) -> float:
        return self.design.fit(self.before).value

    def with_lost(self, dropped: "Sample") -> "Sample":
        """Adds the dropped items as if they had lost their effect: the usual one, if theirs is unknown."""
        return Sample(
            np.append(self.clusters, dropped.clusters),
            np.append(self.classes, dropped.classes),
            np.append(self.before, np.where(np.isnan(dropped.before), self.effect, dropped.before)),
            np.append(self.after, np.zeros(len(dropped.before))),
        )

    def with_lost_cluster(self) -> "Sample":
        """Adds a cluster of average size, make-up and effect that lost all of it."""
        classes, index, sizes = np.unique(self.classes, return_inverse=True, return_counts=True)
        return Sample(
            np.append(self.clusters, np.full(len(classes), self.clusters.max() + 1)),
            np.append(self.classes, classes),
            np.append(self.before, np.bincount(index, self.before) / sizes),
            np.append(self.after, np.zeros(len(classes))),
            np.append(np.ones(len(index)), sizes / self.design.clusters),
        )


def differs(estimate: Estimate | None) -> bool:
    return estimate is not None and estimate.q is not None and estimate.q < ALPHA


def decide(
    kept: Sample, dropped: Sample, before: Estimate, after: Estimate, change: Estimate, margins: Margins
) -> Verdict:
    """The first verdict that applies. The estimates come with their `q`."""
    if change.low is None or change.estimate is None:
        return "inconclusive"
    if before.p is None:  # no chance level to measure from
        return ("stronger" if change.estimate > 0 else "weaker") if differs(change) else "inconclusive"

    side = -1.0 if kept.effect < 0 else 1.0
    b, a = side * kept.effect, side * (kept.effect + change.estimate)
    if not differs(before) and not differs(after):
        if all(_within(kept.design, values, margins.absolute) for values in (kept.before, kept.after)):
            return "no_effect"
    elif differs(before):
        if all(_negligible(s, s.after - s.before, side, margins) for s in _stressed(kept, dropped)):
            return "unchanged"
        if differs(after) and a < 0:
            return "reversed"
        if differs(change) and _negligible(kept, kept.after, side, margins):
            return "removed"
    if differs(change):
        # Where there was no effect, before's direction is noise: one that appears on either side is stronger.
        return "stronger" if a > b or (not differs(before) and -a > b) else "weaker"
    return "persists" if differs(before) and differs(after) else "inconclusive"


def _stressed(kept: Sample, dropped: Sample) -> Iterator[Sample]:
    yield kept
    yield kept.with_lost_cluster()
    if len(dropped.before):
        everything = kept.with_lost(dropped)
        yield everything
        yield everything.with_lost_cluster()


def _negligible(sample: Sample, values: Floats, side: float, margins: Margins) -> bool:
    relative = margins.relative * side * sample.before
    return _within(sample.design, values, margins.absolute) and all(
        sample.design.fit(relative + sign * values).exceeds(0) for sign in (1, -1)
    )


def _within(design: Design, values: Floats, margin: float) -> bool:
    return all(design.fit(sign * values).exceeds(-margin) for sign in (1, -1))
