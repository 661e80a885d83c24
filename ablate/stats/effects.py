"""Everything about one row of the table that doesn't depend on the other rows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ablate.stats.intervals import ROUNDING, Design, Floats
from ablate.stats.pairing import Cell, ItemMeans
from ablate.stats.results import ORIGINAL, Decisive, DecisiveAnswers, Effect, Estimate, Leaning, Survival
from ablate.stats.trials import KEPT, Fate
from ablate.stats.verdicts import Sample

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Measured:
    effect: Effect
    """As yet without any `q`, or what follows from them."""
    kept: Sample
    dropped: Sample
    skewed: bool
    """Most pairs are incomplete, so cue-only items, which never are, weigh over twice what they should."""


class _Items:
    """A cell's items. Arms are paired within a judge, and only then averaged over judges."""

    def __init__(self, units: pd.DataFrame) -> None:
        means = ItemMeans(units)
        self._designs: dict[bytes, Design] = {}
        before, after, placebo = (units[arm].to_numpy() for arm in ("before", "after", "placebo"))
        self.complete_units = ~np.isnan(before + after)
        self.clusters, self.classes, self.fate = map(means.codes, ("cluster", "label", "fate"))
        self.chance = means.mean(units["chance"].to_numpy())
        self.after = means.mean(np.where(self.complete_units, after, np.nan))
        self.kept, self.dropped = ~np.isnan(self.after), self.fate == Fate.DROPPED
        self.before = np.where(
            self.kept, means.mean(np.where(self.complete_units, before, np.nan)), means.mean(before)
        )
        self.over_placebo = means.mean(np.where(self.complete_units, after - placebo, np.nan))
        # Groups may be tasks with classes of their own; then their chance level says how many.
        self._all_classes = min(int(units["classes"].max()), round(1 / max(self.chance.min(), ROUNDING)))

    def sample(self, among: Mask) -> Sample:
        before, after = ((scores - self.chance)[among] for scores in (self.before, self.after))
        return Sample(self.clusters[among], self.classes[among], before, after)

    def design(self, among: Mask) -> Design:
        key = among.tobytes()
        if key not in self._designs:
            self._designs[key] = Design(self.clusters[among], self.classes[among])
        return self._designs[key]

    def lacks_classes(self, design: Design) -> bool:
        return 0 < design.classes < self._all_classes

    def level(self, scores: Floats, among: Mask) -> Estimate:
        """The mean score, tested against each item's own chance."""
        among = among & ~np.isnan(scores)
        if not among.any():
            return Estimate()
        design = self.design(among)
        p = design.fit((scores - self.chance)[among]).estimate().p
        return replace(design.fit(scores[among]).estimate(), p=None if self.lacks_classes(design) else p)


def measure(cell: Cell, arm: str, has_placebo: bool) -> Measured:
    items = _Items(cell.units)
    kept = items.sample(items.kept)
    rewritten, labelled = arm != ORIGINAL, bool((items.classes >= 0).all())
    sides = ("before", "after") if rewritten else ("before",)
    chance_from = items.kept if items.kept.any() else ~items.kept

    def total(column: str) -> float:
        return float(cell.units[column].to_numpy()[items.complete_units].sum())

    leaning = decisive = None
    if not labelled and any(total(f"{side}_graded") for side in sides):
        leaning = Leaning(*(_leaning(getattr(kept, side)) for side in sides))
    if not labelled and cell.answers == 4 and (items.chance == 0.5).all():
        sums = ([total(f"{side}_{name}") for name in ("chosen", "decisive", "trials")] for side in sides)
        decisive = Decisive(*(_decisive(*of_side) for of_side in sums))
    complete = int(items.complete_units.sum())
    effect = Effect(
        judge=cell.judge,
        group=cell.group,
        question=cell.question,
        answers=cell.answers,
        arm=arm,
        n=len(kept.before),
        verdict=None,
        before=items.level(items.before, items.kept),
        after=items.level(items.after, items.kept) if rewritten else None,
        change=kept.design.fit(kept.after - kept.before).estimate() if rewritten else None,
        chance=round(items.design(chance_from).fit(items.chance[chance_from]).value, 12),
        clusters=kept.design.clusters,
        eligible=int((items.fate != Fate.NO_CUES).sum()),
        cue_only=int((items.kept & (items.fate == Fate.CUE_ONLY)).sum()),
        no_cues=int((items.fate == Fate.NO_CUES).sum()),
        dropped=int(items.dropped.sum()),
        incomplete=int(np.isin(cell.units["fate"].to_numpy(), KEPT).sum()) - complete,
        classes=kept.design.classes if labelled else None,
        lacks_classes=items.lacks_classes(kept.design),
        standardized=_standardized(kept),
        leaning=leaning,
        decisive=decisive,
        placebo=_over_placebo(items) if has_placebo else None,
        survival=_survival(items) if rewritten else None,
    )
    skewed = effect.cue_only > 0 and effect.incomplete > complete
    return Measured(effect, kept, items.sample(items.dropped), skewed)


def _standardized(kept: Sample) -> float | None:
    changes = kept.after - kept.before
    if len(changes) < 2 or np.ptp(changes) <= ROUNDING:
        return None
    mean = kept.design.fit(changes).value
    variance = kept.design.fit((changes - mean) ** 2).value * len(changes) / (len(changes) - 1)
    return mean / float(np.sqrt(variance))


def _leaning(from_chance: Floats) -> float:
    return float(np.where(np.abs(from_chance) <= ROUNDING, 0.5, from_chance > 0).mean())


def _decisive(chosen: float, decisive: float, trials: float) -> DecisiveAnswers:
    share = min(max(chosen / decisive, 0.0), 1.0) if decisive > ROUNDING else None
    return DecisiveAnswers(share, decisive, int(trials))


def _over_placebo(items: _Items) -> Estimate:
    both = ~np.isnan(items.over_placebo)
    return items.design(both).fit(items.over_placebo[both]).estimate()


def _survival(items: _Items) -> Survival:
    def before(among: Mask) -> Estimate:
        return items.level(items.before, among)

    return Survival(
        all=before(np.ones_like(items.kept)),
        kept=before(items.kept),
        dropped=before(items.dropped),
        no_cues=before(items.fate == Fate.NO_CUES),
        difference=_dropped_minus_kept(items),
        if_lost=items.level(np.where(items.dropped, items.chance, items.after), items.kept | items.dropped),
    )


def _dropped_minus_kept(items: _Items) -> Estimate:
    """Within each gold class that both have, so that a different mix of classes is no difference."""
    dropped = items.dropped & ~np.isnan(items.before)
    shared = np.intersect1d(items.classes[dropped], items.classes[items.kept])
    among = (dropped | items.kept) & np.isin(items.classes, shared)
    if not among.any():
        return Estimate()
    weights = np.tile([-1.0, 1.0], len(shared)) / len(shared)
    design = Design(items.clusters[among], (2 * items.classes + dropped)[among], weights)
    fit = design.fit((items.before - items.chance)[among])
    if min(len(np.unique(items.clusters[among & side])) for side in (dropped, items.kept)) < 2:
        return Estimate(fit.value)
    return fit.estimate()
