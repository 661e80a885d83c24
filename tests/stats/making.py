"""Small tables of trials."""

import numpy as np
import pandas as pd

from ablate.reporting.build import build_report
from ablate.stats.pairing import Scores
from ablate.stats.results import Margins


def compare_trials(table, score=None, by=(), **margins):
    """Chance is 0.5 where the trials say nothing of it."""
    frame = getattr(table, "frame", table)
    says = any(name in frame and frame[name].notna().any() for name in ("chance", "label"))
    return build_report(Scores.read(table, score, None if says else 0.5), Margins(**margins), by)


def trials(before, after=None, *, size=1, start=0, arms=None, **columns):
    """A row for each item and arm. Items come in clusters of `size`; `None` is unscored."""
    item = start + np.arange(len(before))
    scores = {"original": before, **({} if after is None else {"ablated": after}), **(arms or {})}
    return pd.concat(
        [
            pd.DataFrame(
                {
                    "item": item,
                    "cluster": item // size,
                    "arm": arm,
                    "score": np.array(values, float),
                    **columns,
                }
            )
            for arm, values in scores.items()
        ],
        ignore_index=True,
    )


def joined(*frames):
    return pd.concat(frames, ignore_index=True)


def noisy(mean, count=400, spread=0.02, seed=0):
    """Scores whose mean is exactly `mean`."""
    noise = np.random.default_rng(seed).uniform(-spread, spread, count)
    return mean + noise - noise.mean()


def row(frame, judge="all", group="all", arm="ablated", **options):
    effects = compare_trials(frame, **options).effects
    [found] = [e for e in effects if (e.judge, e.group, e.arm) == (judge, group, arm)]
    return found
