"""Whether judges or groups differ so much that their average would mislead."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

from scipy import special

from ablate.stats.intervals import ALPHA
from ablate.stats.results import CHANGES, Effect
from ablate.stats.verdicts import differs


@dataclass(frozen=True)
class Disagreement:
    """Two camps among named rows, with the most extreme row of each first."""

    rows: Mapping[str, Effect]
    over: Literal["effect", "direction", "size"]
    """The side of chance that the originals are on, the change's direction, or only its size."""
    lower: Sequence[str]
    higher: Sequence[str]
    p: float | None = None
    """Of a gap in size, Bonferroni-corrected."""


def disagreement(rows: Mapping[str, Effect], margin: float) -> Disagreement | None:
    """`rows` are the judges, or the groups, of one question in one arm."""

    def opposed(over: Literal["effect", "direction"], values: dict[str, float]) -> Disagreement | None:
        ranked = sorted(values, key=lambda name: -abs(values[name]))
        lower, higher = [n for n in ranked if values[n] < 0], [n for n in ranked if values[n] > 0]
        return Disagreement(rows, over, lower, higher) if lower and higher else None

    effects = {name: e.size for name, e in rows.items() if differs(e.before) and not e.within_margin}
    changes = {name: e.shift for name, e in rows.items() if e.verdict in CHANGES and differs(e.change)}
    return opposed("direction", changes) or opposed("effect", effects) or _unequal(rows, changes, margin)


def _unequal(rows: Mapping[str, Effect], changed: Iterable[str], margin: float) -> Disagreement | None:
    """The widest gap between a row that changed and one with another verdict, Bonferroni-corrected."""
    fits = {name: (e.se, e.df) for name, row in rows.items() if (e := row.change) and e.se and e.df}
    gaps = {}
    for one, other in product(changed, fits):
        if rows[one].verdict != rows[other].verdict:
            errors, degrees = zip(fits[one], fits[other], strict=True)
            gap = abs(rows[one].shift - rows[other].shift)
            p = 2 * special.stdtr(min(degrees), -gap / math.hypot(*errors)) * math.comb(len(fits), 2)
            if gap > margin and p < ALPHA:
                gaps[one, other] = gap, float(p)
    if not gaps:
        return None
    widest = max(gaps, key=gaps.__getitem__)
    lower, higher = sorted(widest, key=lambda name: rows[name].shift)
    return Disagreement(rows, "size", [lower], [higher], gaps[widest][1])
