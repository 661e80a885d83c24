"""A pair's score, from the judge's probabilities in both orders."""

import numpy as np

from ablate.stats.intervals import ROUNDING, Floats

_WORTH = np.array([1.0, 0.0, 0.5, 0.5])
"""Of choosing the experimental side, the control, "the same" and "cannot tell"."""


def answer_probabilities(score: Floats, undecided: Floats, same: Floats) -> Floats:
    """A row for each answer. `same` is the part of `undecided` that went to "the same"."""
    experimental = score - undecided / 2
    return np.array([experimental, 1 - undecided - experimental, same, undecided - same])


def likeliest(*orders: Floats) -> Floats:
    """The worth of the answer that is likeliest on average over the orders. Tied answers share."""
    mean = sum(orders[1:], orders[0]) / len(orders)
    # What rounding can hide shrinks with the judge's doubt, or a very sure judge would only ever tie.
    doubt = 1 - np.minimum.reduce([order.max(axis=0) for order in orders])
    top = mean >= mean.max(axis=0) - np.clip(doubt / 1000, 1e-15, ROUNDING)
    with np.errstate(invalid="ignore"):  # an unscored pair has no top answer
        worth: Floats = (_WORTH[:, None] * top).sum(axis=0) / top.sum(axis=0)
    return worth
