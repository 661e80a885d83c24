"""About how much more data would settle a change whose size is open."""

import math

import numpy as np
from scipy import special

from ablate.stats.intervals import ALPHA, ROUNDING, Floats
from ablate.stats.margins import Margins
from ablate.stats.results import POWER, Estimate, Needed
from ablate.stats.verdicts import Sample, differs

_GROWTH = np.geomspace(1.01, 1000, 300)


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
