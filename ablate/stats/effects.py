"""Everything about one row of the table that doesn't depend on the other rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from ablate.stats.intervals import ROUNDING, Design, Floats, Mask, fieller
from ablate.stats.pairing import Cell, ItemMeans
from ablate.stats.results import (
    ORIGINAL,
    PLACEBO,
    SCORES,
    Decisive,
    DecisiveAnswers,
    Effect,
    Estimate,
    Leaning,
    Recall,
    Survival,
    Variant,
)
from ablate.stats.trials import KEPT, NEEDING_CUE, STRESSED, Fate, Trials
from ablate.stats.verdicts import Sample


@dataclass(frozen=True)
class Measured:
    effect: Effect
    """As yet without any `q`, or what follows from them."""
    whole: bool
    """Whether it is the headline's row."""
    kept: Sample
    with_lost: Sample | None
    """The kept items, and the dropped as if they had fallen to chance; None where none was dropped."""
    placebo: tuple[Sample, Floats] | None
    """The items that the placebo reached, and their scores with it."""
    skewed: bool
    """Most pairs are incomplete, so cue-only items, which never are, weigh over twice what they should."""


class _Items:
    """A cell's items. Arms are paired within a judge, and only then averaged over judges."""

    def __init__(self, cell: Cell, *, rewritten: bool) -> None:
        self._cell, self._rewritten, self._means = cell, rewritten, ItemMeans(cell)
        self._designs: dict[bytes, Design] = {}
        before, after, chance, fate = (cell[name] for name in ("before", "after", "chance", "fate"))
        self.complete_units = ~np.isnan(before + after)
        self.unscored_after_units = np.isin(fate, KEPT) & ~np.isnan(before) & np.isnan(after)
        self.clusters, self.classes, self.fate = map(self._means.codes, ("cluster", "label", "fate"))
        self.chance = self._means.mean(chance)
        self.after = self.mean(after)
        self.kept, self.dropped = ~np.isnan(self.after), np.isin(self.fate, (*STRESSED, *NEEDING_CUE))
        self.before = np.where(self.kept, self.mean(before), self._means.mean(before))
        lost = self.unscored_after_units | np.isin(fate, STRESSED)
        self.any_lost = bool(lost.any())
        self.before_if_lost, self.after_if_lost, self.after_if_kept = (
            self.mean(scores, self.complete_units | lost)
            for scores in (before, np.where(lost, chance, after), np.where(lost, before, after))
        )
        # Groups may be tasks with classes of their own; then their chance level says how many.
        self._all_classes = min(int(cell["classes"].max()), round(1 / max(self.chance.min(), ROUNDING)))

    def mean(self, values: Floats, units: Mask | None = None) -> Floats:
        """Each item's mean over some `units`: by default, those that have a score in both arms."""
        return self._means.mean(np.where(self.complete_units if units is None else units, values, np.nan))

    def filled(self, scores: Floats, effect: float) -> Floats:
        """A dropped item that has no original score is given the mean `effect`."""
        return np.where(np.isnan(scores) & np.isin(self.fate, STRESSED), self.chance + effect, scores)

    def scored_by(self, score: str) -> tuple[Floats, Floats]:
        return self.mean(self._cell[f"before_{score}"]), self.mean(self._cell[f"after_{score}"])

    def sample(self, before: Floats, after: Floats, among: Mask) -> Sample:
        before, after = ((scores - self.chance)[among] for scores in (before, after))
        return Sample(self.clusters[among], self.classes[among], before, after, self.design(among))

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
        fit, chance = self.design(among).fit(scores[among]), self.chance[among]
        level = fit.estimate(chance[0])
        if level.low is None or level.high is None:
            return level
        p = self.design(among).fit(scores[among] - chance).estimate().p if np.ptp(chance) else level.p
        p = None if self.lacks_classes(self.design(among)) else p
        return replace(level, low=max(level.low, 0.0), high=min(level.high, 1.0), p=p)

    def figures(self, before: Floats, after: Floats, among: Mask) -> Variant:
        figures = Variant(int(among.sum()), self.level(before, among))
        if not self._rewritten:
            return figures
        change = self.design(among).fit((after - before)[among])
        remaining = None
        if figures.before.p is not None:
            remaining = fieller(
                self.design(among), (before - self.chance)[among], (after - self.chance)[among]
            )
        return replace(figures, after=self.level(after, among), change=change.estimate(), remaining=remaining)


def measure(cell: Cell, arm: str, trials: Trials) -> Measured:
    rewritten = arm != ORIGINAL
    items = _Items(cell, rewritten=rewritten)
    kept = items.sample(items.before, items.after, items.kept)
    figures = items.figures(items.before, items.after, items.kept)
    labelled, design = bool((items.classes >= 0).all()), items.design(items.kept)
    sides = ("before", "after") if rewritten else ("before",)
    chance_from = items.kept if items.kept.any() else ~items.kept

    def total(column: str) -> float:
        return float(cell[column][items.complete_units].sum())

    leaning = decisive = None
    if not labelled and any(total(f"{side}_graded") for side in sides):
        from_chance = ((scores - items.chance)[items.kept] for scores in items.scored_by("probability"))
        leaning = Leaning(*map(_leaning, islice(from_chance, len(sides))))
    if not labelled and cell.answers == 4 and (items.chance == 0.5).all():
        sums = ([total(f"{side}_{name}") for name in ("chosen", "decisive", "trials")] for side in sides)
        decisive = Decisive(*(_decisive(*of_side) for of_side in sums))
    complete, expected = int(items.complete_units.sum()), int(np.isin(cell["fate"], KEPT).sum())
    cue_only = items.kept & (items.fate == Fate.CUE_ONLY)
    effect = Effect(
        judge=cell.judge,
        group=cell.group,
        question=cell.question,
        answers=cell.answers,
        arm=arm,
        verdict=None,
        **vars(figures),
        chance=round(items.design(chance_from).fit(items.chance[chance_from]).value, 12),
        clusters=design.clusters,
        eligible=int((items.fate != Fate.NO_CUES).sum()),
        cue_only=int(cue_only.sum()),
        no_cues=int((items.fate == Fate.NO_CUES).sum()),
        dropped=int(items.dropped.sum()),
        needs_cue=int(np.isin(items.fate, NEEDING_CUE).sum()),
        incomplete=expected - complete,
        unscored_after=float(items.unscored_after_units.sum() / max(expected, 1)),
        classes=design.classes if labelled else None,
        lacks_classes=items.lacks_classes(design),
        standardized=_standardized(kept),
        leaning=leaning,
        decisive=decisive,
        survival=_survival(items, kept) if rewritten else None,
        recall=tuple(_recall(items, trials.labels, rewritten=rewritten)) if labelled else (),
        other_scores={
            score: items.figures(*items.scored_by(score), items.kept)
            for score in SCORES
            if cell.whole and trials.score not in (None, score)
        },
    )
    if effect.cue_only:
        effect = replace(
            effect, without_cue_only=items.figures(items.before, items.after, items.kept & ~cue_only)
        )
    if trials.right_or_wrong and rewritten and effect.n:
        effect = _with_flips(effect, cell, items)
    placebo = None
    if PLACEBO in trials.fates and arm != PLACEBO:
        reached, scores = placebo = _reached_by_placebo(cell, items)
        contrast = reached.design.fit(reached.after - scores).estimate()
        effect = replace(effect, placebo=contrast, placebo_n=len(scores))
    skewed = effect.cue_only > 0 and effect.incomplete > complete
    return Measured(effect, cell.whole, kept, _with_lost(items, kept), placebo, skewed)


def flip(before: Any, after: Any) -> Any:
    """1 from wrong to right, -1 from right to wrong, and else 0. A tie is neither right nor wrong."""
    return np.sign(after - 0.5) * ((before - 0.5) * (after - 0.5) < 0)


def _with_flips(effect: Effect, cell: Cell, items: _Items) -> Effect:
    flips = flip(cell["before"], cell["after"])
    to_wrong, to_right = (float(items.mean(flips == way)[items.kept].mean()) for way in (-1, 1))
    return replace(effect, flipped=to_wrong + to_right, flipped_to_wrong=to_wrong, flipped_to_right=to_right)


def _recall(items: _Items, labels: Sequence[str], *, rewritten: bool) -> Iterator[Recall]:
    codes, index, sizes = np.unique(items.classes[items.kept], return_inverse=True, return_counts=True)
    befores, afters = (
        np.bincount(index, scores[items.kept]) / sizes for scores in (items.before, items.after)
    )
    for code, size, before, after in zip(codes, sizes, befores, afters, strict=True):
        yield Recall(labels[int(code)], int(size), float(before), float(after) if rewritten else None)


def _with_lost(items: _Items, kept: Sample) -> Sample | None:
    if not items.any_lost:
        return None
    before = items.filled(items.before_if_lost, kept.effect)
    return items.sample(before, items.after_if_lost, ~np.isnan(items.after_if_lost))


def _reached_by_placebo(cell: Cell, items: _Items) -> tuple[Sample, Floats]:
    units = items.complete_units & ~np.isnan(cell["placebo"])
    before, after, placebo = (items.mean(cell[arm], units) for arm in ("before", "after", "placebo"))
    reached = ~np.isnan(placebo)
    return items.sample(before, after, reached), (placebo - items.chance)[reached]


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


def _survival(items: _Items, kept: Sample) -> Survival:
    def before(among: Mask) -> Estimate:
        return items.level(items.before, among)

    every = np.ones_like(items.kept)
    return Survival(
        all=before(every),
        kept=before(items.kept),
        dropped=before(items.dropped),
        no_cues=before(items.fate == Fate.NO_CUES),
        needs_cue=before(np.isin(items.fate, NEEDING_CUE)),
        difference=_dropped_minus_kept(items),
        if_lost=items.level(items.after_if_lost, every),
        if_kept=items.level(items.filled(items.after_if_kept, kept.effect), every & items.any_lost),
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
