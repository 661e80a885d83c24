"""About how much more data would settle a change whose size is open."""

import math

import numpy as np
from scipy import special

from ablate.stats.intervals import ALPHA, ROUNDING, Floats
from ablate.stats.margins import Margins
from ablate.stats.results import Estimate, Needed
from ablate.stats.verdicts import Sample, differs

_POWER = 0.8
_GROWTH = np.geomspace(1.01, 1000, 300)


def needed(
    kept: Sample, with_lost: Sample | None, before: Estimate, change: Estimate, margins: Margins
) -> Needed | None:
    """The least growth at which, if the estimates hold, the change would differ or be negligible."""
    if change.estimate is None or change.df is None or change.p is None or change.q is None:
        return None
    margin = margins.absolute
    if differs(before):
        margin = min(margin, margins.relative * abs(kept.effect))
    df = (change.df + 1) * _GROWTH - 1
    luck = special.stdtrit(df, _POWER)

    level = ALPHA * change.p / change.q  # what Benjamini-Hochberg now asks of this test
    would_differ = abs(change.estimate) > (special.stdtrit(df, 1 - level / 2) + luck) * _errors(kept)
    multiple = special.stdtrit(df, 1 - ALPHA) + luck
    would_fit = np.maximum(_reach(kept, multiple), _reach(with_lost or kept, multiple)) < margin
    if would_fit[0] and not differs(before):
        return None  # the change is known to be small; it is the effect itself that is open
    enough = _GROWTH[would_differ | would_fit]
    if not len(enough):
        return Needed(None, None)
    clusters = math.ceil(kept.design.clusters * (enough[0] - 1))
    return Needed(math.ceil(clusters * len(kept.before) / kept.design.clusters), clusters)


def _errors(sample: Sample) -> Floats:
    """The change's standard error at each growth."""
    changes = sample.after - sample.before
    return sample.design.fit(changes).se / (_GROWTH if np.ptp(changes) <= ROUNDING else np.sqrt(_GROWTH))


def _reach(sample: Sample, multiple: Floats) -> Floats:
    """How far from 0 the change's bound would lie, with or without one more cluster that lost its effect."""
    change, errors = sample.design.fit(sample.after - sample.before).value, _errors(sample)
    pull = -(sample.effect + change) / (_GROWTH / sample.typical_share + 1)
    stressed = np.abs(change + pull) + multiple * np.hypot(errors, pull)
    return np.maximum(abs(change) + multiple * errors, stressed)
