"""Whether judges or groups differ so much that their average would mislead."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

from scipy import special

from ablate.stats.intervals import ALPHA
from ablate.stats.results import LOSSES, Effect
from ablate.stats.verdicts import differs


@dataclass(frozen=True)
class Disagreement:
    """The two camps, as positions among the rows, with the most extreme row of each first."""

    over: Literal["effect", "direction", "size"]
    """The side of chance that the originals are on, the change's direction, or only its size."""
    lower: Sequence[int]
    higher: Sequence[int]
    p: float | None = None
    """Of a gap in size, Bonferroni-corrected."""


def disagreement(rows: Sequence[Effect], margin: float) -> Disagreement | None:
    """`rows` are the judges, or the groups, of one question in one arm."""
    effects = {i: row.size for i, row in enumerate(rows) if differs(row.before) and not row.within_margin}
    moved = (*LOSSES, "stronger")
    changes = {i: _change(row) for i, row in enumerate(rows) if row.verdict in moved and differs(row.change)}
    return _opposed("direction", changes) or _opposed("effect", effects) or _unequal(rows, changes, margin)


def _change(row: Effect) -> float:
    return (row.change and row.change.estimate) or 0.0


def _opposed(over: Literal["effect", "direction"], values: dict[int, float]) -> Disagreement | None:
    ranked = sorted(values, key=lambda index: -abs(values[index]))
    lower, higher = [i for i in ranked if values[i] < 0], [i for i in ranked if values[i] > 0]
    return Disagreement(over, lower, higher) if lower and higher else None


def _unequal(rows: Sequence[Effect], changed: Iterable[int], margin: float) -> Disagreement | None:
    """The widest gap between a row that changed and one with another verdict, Bonferroni-corrected."""
    fits = {i: (e.se, e.df) for i, row in enumerate(rows) if (e := row.change) and e.se and e.df}
    gaps = {}
    for one, other in product(changed, fits):
        if rows[one].verdict != rows[other].verdict:
            errors, degrees = zip(fits[one], fits[other], strict=True)
            gap = abs(_change(rows[one]) - _change(rows[other]))
            p = 2 * special.stdtr(min(degrees), -gap / math.hypot(*errors)) * math.comb(len(fits), 2)
            if gap > margin and p < ALPHA:
                gaps[one, other] = gap, float(p)
    if not gaps:
        return None
    widest = max(gaps, key=gaps.__getitem__)
    lower, higher = sorted(widest, key=lambda index: _change(rows[index]))
    return Disagreement("size", [lower], [higher], gaps[widest][1])
