"""Cells in, the rows of a table out: each with its figures and its verdict."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ablate.stats import results
from ablate.stats.intervals import ROUNDING, Design, Floats, Mask, corrected, fieller
from ablate.stats.pairing import Cell, ItemMeans
from ablate.stats.results import CHANGES, ORIGINAL, PLACEBO, SCORES, Effect, Estimate, Margins, Variant
from ablate.stats.trials import KEPT, NEEDING_CUE, STRESSED, Fate, Trials
from ablate.stats.verdicts import Sample, decide, differs, needed, specificity, within


def family_of_effects(trials: Trials, margins: Margins, cells: Sequence[Cell]) -> Iterator[Effect]:
    """Each kind of test is corrected over these cells, and the verdicts rest on the corrected tests."""
    measured = [_measure(cell, trials) for cell in cells]
    effects = corrected([effect for effect, _ in measured], "before", "after", "change", "placebo")
    survivals = iter(corrected([effect.survival for effect in effects if effect.survival], "difference"))
    for effect, (_, evidence) in zip(effects, measured, strict=True):
        yield evidence.conclude(replace(effect, survival=effect.survival and next(survivals)), margins)


@dataclass(frozen=True)
class _Evidence:
    kept: Sample
    with_lost: Sample | None
    """The kept items, and the dropped as if they had fallen to chance; None where none was dropped."""
    placebo: tuple[Sample, Floats] | None
    """The items that the placebo reached, and their scores with it."""
    skewed: bool
    """Most pairs are incomplete, so cue-only items, which never are, weigh over twice what they should."""

    def conclude(self, effect: Effect, margins: Margins) -> Effect:
        kept, before, after, change = self.kept, effect.before, effect.after, effect.change
        if before.p is not None:
            effect = replace(effect, within_margin=within(kept.design, kept.before, margins.absolute))
        if after is None or change is None:
            return effect
        if self.skewed:
            return replace(effect, verdict="inconclusive", remaining=None)
        verdict = decide(kept, self.with_lost, before, after, change, margins)
        left = effect.remaining if differs(before) else None
        effect = replace(effect, verdict=verdict, remaining=left, retained=left.estimate if left else None)
        if verdict in ("persists", "inconclusive"):
            return replace(effect, needed=needed(kept, self.with_lost, before, change, margins))
        if verdict in CHANGES and self.placebo and effect.placebo:
            found = specificity(*self.placebo, effect.placebo, effect.shift, margins)
            return replace(effect, specificity=found, not_specific=found == "not_specific")
        return effect


class _Items:
    """A cell's items. Arms are paired within a judge, and only then averaged over judges."""

    def __init__(self, cell: Cell) -> None:
        self._cell, self._means, self.rewritten = cell, ItemMeans(cell), cell.heading.arm != ORIGINAL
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
        if not self.rewritten:
            return figures
        design, chance = self.design(among), self.chance[among]
        change = design.fit((after - before)[among]).estimate()
        remaining = None
        if figures.before.p is not None:
            remaining = fieller(design, before[among] - chance, after[among] - chance)
        return replace(figures, after=self.level(after, among), change=change, remaining=remaining)


def _measure(cell: Cell, trials: Trials) -> tuple[Effect, _Evidence]:
    """What does not depend on the other rows: the effect as yet has no `q`, nor what follows from them."""
    items = _Items(cell)
    kept = items.sample(items.before, items.after, items.kept)
    labelled, design = bool((items.classes >= 0).all()), kept.design
    sides = ("before", "after") if items.rewritten else ("before",)
    chance_from = items.kept if items.kept.any() else ~items.kept

    def total(column: str) -> float:
        return float(cell[column][items.complete_units].sum())

    leaning = decisive = None
    if not labelled and any(total(f"{side}_graded") for side in sides):
        from_chance = ((items.mean(cell[f"{side}_probability"]) - items.chance)[items.kept] for side in sides)
        leaning = results.Leaning(*map(_leaning, from_chance))
    if not labelled and cell.heading.answers == 4 and (items.chance == 0.5).all():
        sums = ([total(f"{side}_{name}") for name in ("chosen", "decisive", "trials")] for side in sides)
        decisive = results.Decisive(*(_decisive(*of_side) for of_side in sums))
    complete, expected = int(items.complete_units.sum()), int(np.isin(cell["fate"], KEPT).sum())
    cue_only = items.kept & (items.fate == Fate.CUE_ONLY)
    others = items.kept & ~cue_only
    effect = Effect(
        **vars(cell.heading),
        **vars(items.figures(items.before, items.after, items.kept)),
        verdict=None,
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
        survival=_survival(items, kept) if items.rewritten else None,
        recall=tuple(_recall(items, trials.labels)) if labelled else (),
        without_cue_only=items.figures(items.before, items.after, others) if cue_only.any() else None,
        other_scores={
            score: items.figures(*items.scored_by(score), items.kept)
            for score in SCORES
            if cell.whole and trials.score not in (None, score)
        },
    )
    if trials.right_or_wrong and items.rewritten and effect.n:
        flips = flip(cell["before"], cell["after"])
        wrong, right = (float(items.mean(flips == way)[items.kept].mean()) for way in (-1, 1))
        effect = replace(effect, flipped=wrong + right, flipped_to_wrong=wrong, flipped_to_right=right)
    placebo = with_lost = None
    if PLACEBO in trials.fates and effect.arm != PLACEBO:
        reached, scores = placebo = _reached_by_placebo(cell, items)
        contrast = reached.design.fit(reached.after - scores).estimate()
        effect = replace(effect, placebo=contrast, placebo_n=len(scores))
    if items.any_lost:
        before = items.filled(items.before_if_lost, kept.effect)
        with_lost = items.sample(before, items.after_if_lost, ~np.isnan(items.after_if_lost))
    return effect, _Evidence(kept, with_lost, placebo, effect.cue_only > 0 and effect.incomplete > complete)


def flip(before: Any, after: Any) -> Any:
    """1 from wrong to right, -1 from right to wrong, and else 0. A tie is neither right nor wrong."""
    return np.sign(after - 0.5) * ((before - 0.5) * (after - 0.5) < 0)


def _recall(items: _Items, labels: Sequence[str]) -> Iterator[results.Recall]:
    codes, index, sizes = np.unique(items.classes[items.kept], return_inverse=True, return_counts=True)
    means = (np.bincount(index, scores[items.kept]) / sizes for scores in (items.before, items.after))
    for code, size, before, after in zip(codes, sizes, *means, strict=True):
        later = float(after) if items.rewritten else None
        yield results.Recall(labels[code], int(size), float(before), later)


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


def _decisive(chosen: float, decisive: float, trials: float) -> results.DecisiveAnswers:
    share = min(max(chosen / decisive, 0.0), 1.0) if decisive > ROUNDING else None
    return results.DecisiveAnswers(share, decisive, int(trials))


def _survival(items: _Items, kept: Sample) -> results.Survival:
    before, every = partial(items.level, items.before), np.ones_like(items.kept)
    return results.Survival(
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
