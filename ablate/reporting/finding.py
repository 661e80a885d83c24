"""One row's result in sentences. None claims more than the test behind it."""

from collections.abc import Iterator

from ablate.reporting.allowances import exceeds, faulty, lost_gold
from ablate.reporting.model import Allowance, Report
from ablate.reporting.numerals import counted, numbers_for, percent, share, share_bounds
from ablate.reporting.wording import capitalized, joined, score_name
from ablate.stats.results import CHANGES, LOSSES, Effect, Score, Variant
from ablate.stats.verdicts import differs

MOST_ITEMS = 0.8
"""A result on less than this share of the items says so in its first sentence."""

# Each is said of an effect, or of accuracy above chance.
_VERDICTS = {
    "unchanged": ("the effect is unchanged, {within}", "{score} is unchanged, {within}"),
    "removed": ("the effect is removed, {within}", "{score} fell to chance, {within}"),
    "reversed": ("the effect is reversed", "{score} fell below chance"),
    "weaker": ("the effect is weaker", "{score} fell"),
    "stronger": ("the effect is stronger", "{score} rose"),
}
_OPEN = ("whether the effect changed is open", "whether {score} changed is open")
_MEASURES: dict[Score, str] = {"probability": "mean probability", "preference": "preference"}


class Finding:
    def __init__(self, report: Report, effect: Effect) -> None:
        self.report, self.effect, self.numbers = report, effect, numbers_for(report)
        self.margin, self._relative_margin = report.margin or 0, report.relative_margin or 0
        self._limit = min(self.margin, self._relative_margin * abs(effect.size))
        self.without = "without the cues" if effect.arm == "ablated" else f"in the {effect.arm} arm"
        self.fell, self._measure = effect.shift < 0, score_name(report, effect)
        self._least_fall = -((effect.change and effect.change.high) or 0)
        self._lost_gold = lost_gold(report)
        self._faulty_rewrites = f"faulty rewrites ({_in_items(faulty(report))})"
        self._beyond_faults = exceeds(effect.remaining, faulty(report).share)
        self._labelled = report.is_accuracy(effect)
        self._of_accuracy = self._labelled and effect.size > 0
        self.below_chance = report.is_below_chance(effect)
        self.score = self._measure if self._labelled else "the score"
        self._subject = f"the {self.score} above chance" if self._of_accuracy else "the effect"
        self._by = "" if self._of_accuracy else f"measured by {self._measure}, "  # or the subject names it
        self._other_name, self._other = self._other_measure()

    def lead(self) -> str:
        """The size, with whatever would make it misleading if it were quoted alone."""
        effect = self.effect
        if not effect.n:
            return "Nothing can be said: no item has all the scores that it needs."
        if self.below_chance and effect.after:
            opening = (
                f"{self.score} on the originals is below chance, so there is no success for the cues to "
                f"explain; it went from {self.numbers.move(effect)} {self.without}"
            )
        elif effect.remaining:
            opening = f"{self.remains(effect)} {self.without}"
        else:
            opening = self._without_size() if effect.after else self._of_one_arm()
        if effect.n < MOST_ITEMS * effect.items:
            opening += f", on {effect.n:,} of the {counted(effect.items, 'item')}"
        return f"{capitalized('; '.join([opening, *self._reservations()]))}."

    def figures(self) -> str:
        effect, numbers = self.effect, self.numbers
        name, chance = capitalized(self._measure), f"chance is {effect.chance:.3g}"
        mean = (effect.other_scores.get("probability") or effect).before.estimate or 0
        if abs(mean - effect.chance) < self.margin < abs(effect.size):
            chance += f". The leanings are slight: the originals' mean probability is {numbers.value(mean)}"
        if effect.after is None:
            return f"{name} is {numbers.interval(effect.before)}; {chance}."
        change = numbers.interval(effect.change, signed=True)
        return f"{name} went from {numbers.move(effect)}, a change of {change}; {chance}."

    def verdict(self) -> Iterator[str]:
        effect, verdict = self.effect, self.effect.verdict or ""
        if self.below_chance:
            yield (
                "The judge did worse than guessing, so check that the labels and the answers are matched as "
                "you meant. Any verdict but rose or fell only describes the distance from chance."
            )
        if effect.remaining is None or self.below_chance:
            return
        within = f"to within the margin ({self.margin:g}, and {self._relative_margin:.0%} of {self._subject})"
        sentence = _VERDICTS.get(verdict, _OPEN)[self._of_accuracy].format(within=within, score=self.score)
        if verdict == "unchanged" and differs(effect.change):
            sentence += ", although a smaller change is detectable"
        elif verdict == "removed" and self._beyond_faults and differs(effect.after):
            sentence += ", although a smaller rest is detectable"
        elif verdict not in _VERDICTS and self._change_is_small:
            others = f"further {'clusters' if effect.clusters < effect.n else 'items'}"
            if (1 - effect.n / effect.eligible) * abs(effect.size) > self._limit / 2:  # the main cause
                fates = {"dropped": effect.dropped, "unscored": effect.eligible - effect.n - effect.dropped}
                others = joined([f"the {counted(n, f'{fate} item')}" for fate, n in fates.items() if n])
            sentence = f"the change is small here, but {others} could hold a larger one"
        if self._other:
            sentence = f"by this measure {sentence}; by {self._other_name}, {self.remains(self._other)}"
        yield f"{capitalized(sentence)}."
        if verdict in ("weaker", "persists", "inconclusive"):
            yield self._what_is_left()
        if self._of_accuracy and verdict in LOSSES and not self.gold_explains_fall:
            marks = self.report.run and self.report.run.gold_marks
            checked = marks and marks.standing != "ignored"
            found = "the verifier left out those that it found" if checked else "that was not checked"
            if self._lost_gold.assumed_rate is None:
                found = f"the review found up to {percent(self._lost_gold.share)}"
            weighted = ", weighting the classes equally" if effect.classes else ""
            yield (
                f"Lost gold answers could explain the whole fall only if {percent(self._least_fall)} or more "
                f"of the items lost theirs (the low end of the fall's 95% CI{weighted}); {found}."
            )

    def remains(self, figures: Effect | Variant) -> str:
        ratio = figures.remaining
        assert ratio
        low, high = share_bounds(ratio)
        size, interval = share(ratio.estimate), f"(95% CI {low} to {high})"
        if self._of_accuracy and size.startswith("-"):  # accuracy below chance is no share of a success
            most = f"at most {high} of {self._subject} remains (the high end of the 95% CI)"
            return most if ratio.high > 0 else f"none of {self._subject} remains"
        if ratio.low > 1:
            return f"{self._subject} grew to {size} of its size {interval}"
        return f"{size} of {self._subject} remains {interval}"

    def and_remains(self, figures: Effect | Variant) -> str:
        """A clause to follow the scores, where there is something that could remain."""
        below = self._labelled and (figures.before.estimate or 0) < self.effect.chance
        return f", and {self.remains(figures)}" if figures.remaining and not below else ""

    @property
    def either_case(self) -> str:
        """What the score would be with the items that were left out, at both extremes."""
        survival = self.effect.survival
        assert survival
        lost, kept = map(self.numbers.interval, (survival.if_lost, survival.if_kept))
        return f"lost their effect, the score after would be {lost}, and had they kept it, {kept}"

    @property
    def gold_explains_fall(self) -> bool:
        """Whether accuracy fell, by no more than it could if some kept items' labels no longer held."""
        lost = self._of_accuracy and self.effect.verdict in LOSSES
        return lost and self._least_fall <= self._lost_gold.share

    @property
    def depends_on_measure(self) -> str | None:
        """Where another score leaves a clearly different share of the effect, a clause that says so."""
        own, other = self.effect.remaining, self._other and self._other.remaining
        if not (own and other and self._other) or max(own.low, other.low) <= min(own.high, other.high):
            return None
        if abs(own.estimate - other.estimate) <= self._relative_margin:
            return None
        return f"depends on the measure, as the {self._other_name} went from {self.numbers.move(self._other)}"

    def _other_measure(self) -> tuple[str, Variant | None]:
        """The mean probability where it lost more, or the preference where it shows no loss."""
        own, lost = self.effect.remaining, self.effect.verdict in LOSSES
        for score, name in _MEASURES.items():
            other = self.effect.other_scores.get(score)
            if own and other and other.remaining:
                high = other.remaining.high
                if (lost and high >= 1) if score == "preference" else high < (min(own.low, 1) if lost else 1):
                    return name, other
        return "", None

    def _what_is_left(self) -> str:
        after = self.effect.after
        if not (after and differs(after)):
            return capitalized(f"{self._by}the study does not show that any of {self._subject} is left.")
        if not self._beyond_faults:
            return f"Some of {self._subject} is still detectable, but faulty rewrites could account for it."
        slight = abs((after.estimate or 0) - self.effect.chance) < self.margin
        size = f", though less than the margin ({self.margin:g})" if slight else ""
        return (
            f"Some of {self._subject} is left{size}: {self._faulty_rewrites} would not account for it, "
            "if those items are typical."
        )

    @property
    def _change_is_small(self) -> bool:
        change = self.effect.change
        if change is None or change.low is None or change.high is None:
            return False
        return max(-change.low, change.high) < self._limit

    def _of_one_arm(self) -> str:
        effect = self.effect
        if effect.before.p is None:
            return f"{self.score} can't be tested against chance: {self._why_untested}"
        if not differs(effect.before):
            return f"no effect is shown: {self._measure} can't be told from chance"
        if self._labelled:
            return f"{self.score} is {'below' if self.below_chance else 'above'} chance"
        return f"there is an effect: {self.score} {'is above' if effect.size > 0 else 'differs from'} chance"

    def _without_size(self) -> str:
        effect, score = self.effect, self.score
        if effect.verdict == "no_effect":
            return f"no sizeable effect, before or after: {score} stays within {self.margin:g} of chance"
        obstacle = f"on the originals {self._measure} can't be told from chance"
        if effect.before.p is None:
            obstacle = self._why_untested
        elif differs(effect.before):
            obstacle = "most items lack a score in one arm"
        if effect.verdict == "inconclusive":
            return f"inconclusive: {obstacle}, so the study can't say how much of an effect remains"
        return f"{score} {'fell' if self.fell else 'rose'} {self.without}, but {obstacle}"

    @property
    def _why_untested(self) -> str:
        if self.effect.lacks_classes:
            return "a gold class has no item here, which leaves chance unknown"
        return "there are too few clusters for an interval"

    def _reservations(self) -> Iterator[str]:
        effect, remaining = self.effect, self.effect.remaining
        if self.below_chance:
            return
        if effect.verdict == "reversed":
            yield f"{self.score} crossed to the other side of chance"
        elif remaining and remaining.low <= 0 <= remaining.high:
            yield f"{self._by}what remains can't be told from none"
        elif remaining and remaining.low > 0 and not self._beyond_faults:
            yield f"{self._faulty_rewrites} could account for that"
        if differs(effect.before) and effect.size < 0:
            yield "the original effect runs against the prediction, since its score is below chance"
        if differs(effect.before) and effect.within_margin:
            within = f"within the margin ({self.margin:g} from chance)"
            yield f"in {self._measure}, the original effect is detectable, but {within}"
        funnel = self.report.main_funnel
        if funnel and funnel.cue_only and not effect.cue_only and effect in self.report.pooled:
            pairs = counted(funnel.cue_only, "pair")
            yield f"this leaves out {pairs} that differed only in cues, and so may overstate what remains"
        if self.gold_explains_fall:
            yield f"lost gold answers ({_in_items(self._lost_gold)}) could explain the fall"
        cancelled = min(effect.flipped_to_wrong or 0, effect.flipped_to_right or 0)
        if cancelled > self.margin and effect.verdict not in CHANGES:
            yield f"{percent(effect.flipped)} of the answers flipped between right and wrong"
        if self.depends_on_measure:
            yield f"this {self.depends_on_measure}"


def _in_items(allowance: Allowance) -> str:
    if allowance.assumed_rate is None:
        return f"up to {percent(allowance.share)}, by the review"
    return f"assumed in {percent(allowance.share)} of the items"
