"""Everything about one row of the table that doesn't depend on the other rows."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ablate.stats.intervals import ROUNDING, Design, Floats
from ablate.stats.pairing import Cell, ItemMeans
from ablate.stats.results import ORIGINAL, Decisive, DecisiveAnswers, Effect, Estimate, Leaning, Survival
from ablate.stats.trials import Fate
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
        before, after = units["before"].to_numpy(), units["after"].to_numpy()
        self.complete_units = ~np.isnan(before + after)
        self.clusters, self.classes, self.fate = map(means.codes, ("cluster", "label", "fate"))
        self.chance = means.mean(units["chance"].to_numpy())
        self.after = means.mean(np.where(self.complete_units, after, np.nan))
        self.kept, self.dropped = ~np.isnan(self.after), self.fate == Fate.DROPPED
        self.before = np.where(
            self.kept, means.mean(np.where(self.complete_units, before, np.nan)), means.mean(before)
        )
        self.over_placebo = means.mean(np.where(self.complete_units, after - units["placebo"], np.nan))
        # Groups may be tasks with classes of their own; then their chance level says how many.
        self._all_classes = min(int(units["classes"].max()), round(1 / max(self.chance.min(), ROUNDING)))

    def sample(self, among: Mask) -> Sample:
        before, after = ((scores - self.chance)[among] for scores in (self.before, self.after))
        return Sample(self.clusters[among], self.classes[among], before, after)

    def design(self, among: Mask) -> Design:
        return Design(self.clusters[among], self.classes[among])

    def lacks_classes(self, design: Design) -> bool:
        return 0 < design.classes < self._all_classes

    def level(self, scores: Floats, among: Mask) -> Estimate:
        """The mean score, tested against each item's own chance."""
        among = among & ~np.isnan(scores)
        design = self.design(among)
        p = design.fit((scores - self.chance)[among]).estimate().p
        return replace(design.fit(scores[among]).estimate(), p=None if self.lacks_classes(design) else p)


def measure(cell: Cell, arm: str, has_placebo: bool) -> Measured:
    units, items = cell.units, _Items(cell.units)
    kept = items.sample(items.kept)
    complete = units[items.complete_units]
    rewritten = arm != ORIGINAL
    graded = (complete["before_graded"] | complete["after_graded"]).any()
    labelled = bool((items.classes >= 0).all())
    chance_from = items.kept if items.kept.any() else ~items.kept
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
        incomplete=int(units["fate"].isin((Fate.REWRITTEN, Fate.CUE_ONLY)).sum()) - len(complete),
        classes=kept.design.classes if labelled else None,
        lacks_classes=items.lacks_classes(kept.design),
        standardized=_standardized(kept),
        leaning=Leaning(_leaning(kept.before), _leaning(kept.after) if rewritten else None)
        if graded and not labelled
        else None,
        decisive=Decisive(_decisive(complete, "before"), _decisive(complete, "after") if rewritten else None)
        if cell.answers == 4 and not labelled and (items.chance == 0.5).all()
        else None,
        placebo=_over_placebo(items) if has_placebo else None,
        survival=_survival(items) if rewritten else None,
    )
    skewed = effect.cue_only > 0 and effect.incomplete > len(complete)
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


def _decisive(units: pd.DataFrame, side: str) -> DecisiveAnswers:
    chosen, decisive, trials = (
        float(units[f"{side}_{name}"].sum()) for name in ("chosen", "decisive", "trials")
    )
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
