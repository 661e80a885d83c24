"""Turns tests into a verdict, each a claim that a test supports, or says how much more data that takes."""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
from scipy import special

from ablate.stats.intervals import ALPHA, ROUNDING, Codes, Design, Floats
from ablate.stats.results import FEWEST_PLACEBO_ITEMS, POWER, Estimate, Margins, Needed, Specificity, Verdict

_GROWTH = np.geomspace(1.01, 1000, 300)


@dataclass(frozen=True)
class Sample:
    """Items' scores in two arms, both measured from chance."""

    clusters: Codes
    classes: Codes
    before: Floats
    after: Floats
    design: Design

    @cached_property
    def effect(self) -> float:
        return self.design.fit(self.before).value

    @cached_property
    def typical_share(self) -> float:
        """The share of all items that are in a random item's cluster. Large clusters skew a mean most."""
        return float(np.square(np.bincount(self.clusters) / len(self.clusters)).sum())

    def with_lost_cluster(self) -> Sample:
        """Adds a cluster of typical size, and of average make-up and effect, that lost all of it."""
        classes, index, sizes = np.unique(self.classes, return_inverse=True, return_counts=True)
        clusters = np.append(self.clusters, np.full(len(classes), self.clusters.max() + 1))
        all_classes = np.append(self.classes, classes)
        counts = np.append(np.ones(len(index)), sizes * self.typical_share)
        return Sample(
            clusters,
            all_classes,
            np.append(self.before, np.bincount(index, self.before) / sizes),
            np.append(self.after, np.zeros(len(classes))),
            Design(clusters, all_classes, counts=counts),
        )


def differs(estimate: Estimate | None) -> bool:
    return estimate is not None and estimate.q is not None and estimate.q < ALPHA


def decide(
    kept: Sample,
    with_lost: Sample | None,
    before: Estimate,
    after: Estimate,
    change: Estimate,
    margins: Margins,
) -> Verdict:
    """The first verdict that applies. The estimates come with their `q`.

    `with_lost` also holds the dropped items, if there are any, as if they had lost their effect.
    """
    if change.low is None or change.estimate is None:
        return "inconclusive"
    if before.p is None:  # no chance level to measure from
        return ("stronger" if change.estimate > 0 else "weaker") if differs(change) else "inconclusive"

    side = -1.0 if kept.effect < 0 else 1.0
    b, a = side * kept.effect, side * (kept.effect + change.estimate)
    if not differs(before) and not differs(after):
        if all(within(kept.design, values, margins.absolute) for values in (kept.before, kept.after)):
            return "no_effect"
    elif differs(before):
        samples = (kept, with_lost) if with_lost else (kept,)
        stressed = chain(samples, map(Sample.with_lost_cluster, samples))
        if all(_negligible(s, s.after - s.before, side, margins) for s in stressed):
            return "unchanged"
        if differs(after) and a < 0:
            return "reversed"
        if differs(change) and _negligible(kept, kept.after, side, margins):
            return "removed"
    if differs(change):
        # Where there was no effect, before's direction is noise: one that appears on either side is stronger.
        return "stronger" if a > b or (not differs(before) and -a > b) else "weaker"
    return "persists" if differs(before) and differs(after) else "inconclusive"


def specificity(
    reached: Sample, placebo: Floats, contrast: Estimate, change: float, margins: Margins
) -> Specificity:
    """Whether `change` goes beyond the placebo's, on the items that have a `placebo` score (from chance)."""
    if len(placebo) < FEWEST_PLACEBO_ITEMS:
        return "undetermined"
    direction, fit = np.sign(change), reached.design.fit
    if differs(contrast) and direction * (contrast.estimate or 0) > 0:
        return "specific"
    excess = direction * (reached.after - placebo)
    limits = (margins.absolute, margins.relative * np.sign(reached.effect) * reached.before)
    matched = all(fit(limit - excess).exceeds(0) for limit in limits)
    moved_too = fit(direction * (placebo - reached.before)).exceeds(0)
    return "not_specific" if matched and moved_too else "undetermined"


def _negligible(sample: Sample, values: Floats, side: float, margins: Margins) -> bool:
    relative = margins.relative * side * sample.before
    slacks = (sample.design.fit(relative + sign * values) for sign in (1, -1))
    return within(sample.design, values, margins.absolute) and all(slack.exceeds(0) for slack in slacks)


def within(design: Design, values: Floats, margin: float) -> bool:
    return all(design.fit(sign * values).exceeds(-margin) for sign in (1, -1))


def needed(
    kept: Sample, with_lost: Sample | None, before: Estimate, change: Estimate, margins: Margins
) -> Needed | None:
    """The least growth at which, if the estimates hold, the change would differ or be negligible."""
    if change.estimate is None or change.df is None or change.p is None or change.q is None:
        return None
    df = (change.df + 1) * _GROWTH - 1
    level = ALPHA * change.p / change.q  # what Benjamini-Hochberg now asks of this test
    multiple = special.stdtrit(df, 1 - level / 2) + special.stdtrit(df, POWER)
    would_differ = abs(change.estimate) > multiple * _errors(kept, kept.after - kept.before)

    shares = [margins.relative * np.sign(kept.effect)] if differs(before) else []
    tests: list[tuple[Sample, float | Floats]] = []
    for sample in filter(None, (kept, with_lost)):
        tests += [(sample, margins.absolute), *((sample, share * sample.before) for share in shares)]
    # Equivalence fails if the test on either side does, so the two risks add up.
    above, below = (np.max([_risk(*test, sign, df) for test in tests], axis=0) for sign in (1, -1))
    would_fit = above + below <= 1 - POWER
    if would_fit[0] and not differs(before):
        return None  # the change is known to be small; it is the effect itself that is open
    enough = _GROWTH[would_differ | would_fit]
    if not len(enough):
        return Needed(None, None)
    clusters = math.ceil(kept.design.clusters * (enough[0] - 1))
    return Needed(math.ceil(clusters * len(kept.before) / kept.design.clusters), clusters)


def _errors(sample: Sample, values: Floats) -> Floats:
    """The mean's standard error at each growth."""
    return sample.design.fit(values).se / (_GROWTH if np.ptp(values) <= ROUNDING else np.sqrt(_GROWTH))


def _risk(sample: Sample, limit: float | Floats, sign: int, df: Floats) -> Floats:
    """That a one-sided test fails, with or without one more cluster that lost its effect."""
    slack = limit + sign * (sample.after - sample.before)
    errors, multiple = _errors(sample, slack), special.stdtrit(df, 1 - ALPHA)
    pull = -sign * sample.design.fit(sample.after).value / (_GROWTH / sample.typical_share + 1)
    bar = np.maximum(multiple * errors, multiple * np.hypot(errors, pull) - pull)
    return np.asarray(special.stdtr(df, (bar - sample.design.fit(slack).value) / errors))
