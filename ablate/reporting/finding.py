"""One row's result in sentences. None claims more than the test behind it."""

from collections.abc import Iterator

from ablate.reporting.allowances import exceeds, faulty, lost_gold
from ablate.reporting.model import Allowance, Report
from ablate.reporting.selection import is_accuracy, numbers_for, score_name
from ablate.reporting.wording import capitalized, counted, percent, share, share_bounds
from ablate.stats.results import LOSSES, Effect, Variant
from ablate.stats.verdicts import differs

MOST_ITEMS = 0.8
"""A result on less than this share of the items says so in its first sentence."""

# Each is said of an effect, or of accuracy above chance.
_VERDICTS = {
    "unchanged": ("The effect is unchanged, {within}", "Accuracy is unchanged, {within}"),
    "removed": ("The effect is removed, {within}", "Accuracy fell to chance, {within}"),
    "reversed": ("The effect is reversed", "Accuracy fell below chance"),
    "weaker": ("The effect is weaker", "Accuracy fell"),
    "stronger": ("The effect is stronger", "Accuracy rose"),
}
_OPEN = ("Whether the effect changed is open", "Whether accuracy changed is open")
_SMALL_BUT_OPEN = "The change is small here, but items left out or further clusters could hold a larger one"
_LEFT = ("Some of the effect is left: more than", "Accuracy is still above chance, by more than")
_NOT_SHOWN = ("that any of the effect is left", "that accuracy is still above chance")


class Finding:
    def __init__(self, report: Report, effect: Effect) -> None:
        self.report, self.effect, self.numbers = report, effect, numbers_for(report.effects)
        self.margin, self._relative_margin = report.margin or 0, report.relative_margin or 0
        self.without = "without the cues" if effect.arm == "ablated" else f"in the {effect.arm} arm"
        self.fell = effect.change is not None and (effect.change.estimate or 0) < 0
        self._faulty, self._lost_gold = faulty(report), lost_gold(report)
        self._beyond_faults = exceeds(effect.remaining, self._faulty.share)
        self._labelled = is_accuracy(report, effect)
        self._of_accuracy = self._labelled and effect.size > 0
        self._subject = "the accuracy above chance" if self._of_accuracy else "the effect"
        self.score = "accuracy" if self._labelled else "the score"

    def lead(self) -> str:
        """The size, with whatever would make it misleading if it were quoted alone."""
        effect = self.effect
        if not effect.n:
            return "Nothing can be said: no item has all the scores that it needs."
        if effect.remaining:
            opening = f"{self.remains(effect)} {self.without}"
        else:
            opening = self._without_size() if effect.after else self._of_one_arm()
        if effect.n < MOST_ITEMS * effect.items:
            opening += f", on the {effect.n:,} of {counted(effect.items, 'item')} that could be used"
        return f"{capitalized('; '.join([opening, *self._reservations()]))}."

    def figures(self) -> str:
        effect, numbers = self.effect, self.numbers
        name, chance = capitalized(score_name(self.report, effect)), f"chance is {effect.chance:.3g}"
        if effect.after is None:
            return f"{name} is {numbers.interval(effect.before)}; {chance}."
        change = numbers.interval(effect.change, signed=True)
        return f"{name} went from {numbers.move(effect)}, a change of {change}; {chance}."

    def verdict(self) -> Iterator[str]:
        effect, verdict = self.effect, self.effect.verdict or ""
        if effect.remaining is None:
            return
        within = f"to within the margin ({self.margin:g}, and {self._relative_margin:.0%} of {self._subject})"
        sentence = _VERDICTS.get(verdict, _OPEN)[self._of_accuracy].format(within=within)
        some_is_left = self._beyond_faults and differs(effect.after)
        if verdict == "unchanged" and differs(effect.change):
            sentence += ", although a smaller change is detectable"
        elif verdict == "removed" and some_is_left:
            sentence += ", although a smaller rest is detectable"
        elif verdict not in _VERDICTS and self._change_is_small:
            sentence = _SMALL_BUT_OPEN
        yield f"{sentence}."
        if verdict in ("weaker", "persists", "inconclusive"):
            if some_is_left:
                yield f"{_LEFT[self._of_accuracy]} {self._faulty_rewrites} would leave."
            else:
                yield f"The study does not show {_NOT_SHOWN[self._of_accuracy]}."
        if self._of_accuracy and verdict in LOSSES and not self.gold_explains_fall:
            yield f"{capitalized(self._lost_gold_answers)} could not explain so large a fall."

    def remains(self, figures: Effect | Variant) -> str:
        ratio = figures.remaining
        assert ratio
        interval = f"95% CI {' to '.join(share_bounds(ratio))}"
        return f"{share(ratio.estimate)} of {self._subject} remains ({interval})"

    @property
    def gold_explains_fall(self) -> bool:
        """Whether accuracy fell, by no more than it could if some kept items' labels no longer held."""
        effect = self.effect
        if not (self._of_accuracy and effect.verdict in LOSSES and effect.change):
            return False
        return -(effect.change.high or 0) <= self._lost_gold.share

    @property
    def less_sure(self) -> Variant | None:
        """The mean probability, where it lost an effect that the score in use did not."""
        own, other = self.effect.remaining, self.effect.other_scores.get("probability")
        if not (own and other and other.remaining and other.remaining.high < 1):
            return None
        fell_as_far = self.effect.verdict in LOSSES and own.low <= other.remaining.high
        return None if fell_as_far else other

    @property
    def _change_is_small(self) -> bool:
        change = self.effect.change
        if change is None or change.low is None or change.high is None:
            return False
        return max(-change.low, change.high) < min(self.margin, self._relative_margin * abs(self.effect.size))

    def _of_one_arm(self) -> str:
        effect = self.effect
        if effect.before.p is None:
            return f"{self.score} can't be tested against chance: {self._why_untested}"
        if not differs(effect.before):
            return f"no effect is shown: {self.score} can't be told from chance"
        found = f"{self.score} {'is above' if effect.size > 0 else 'differs from'} chance"
        return found if self._labelled else f"there is an effect: {found}"

    def _without_size(self) -> str:
        effect, score = self.effect, self.score
        if effect.verdict == "no_effect":
            return f"no sizeable effect, before or after: {score} stays within {self.margin:g} of chance"
        obstacle = f"on the originals {score} can't be told from chance"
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
        effect, remaining, other = self.effect, self.effect.remaining, self.less_sure
        if effect.verdict == "reversed":
            yield f"{self.score} crossed to the other side of chance"
        elif remaining and remaining.low <= 0 <= remaining.high:
            yield "that can't be told from none"
        elif remaining and remaining.low > 0 and not self._beyond_faults:
            yield f"that is not clearly more than {self._faulty_rewrites} would leave"
        if differs(effect.before) and effect.size < 0:
            against = "the original effect runs against the prediction, since its score is below chance"
            yield "accuracy on the originals is below chance" if self._labelled else against
        if differs(effect.before) and effect.within_margin:
            yield f"the original effect is detectable, but within the margin ({self.margin:g} from chance)"
        if self.gold_explains_fall:
            yield f"{self._lost_gold_answers} could explain the fall"
        cancelled = min(effect.flipped_to_wrong or 0, effect.flipped_to_right or 0)
        if cancelled > self.margin and effect.verdict not in (*LOSSES, "stronger"):
            yield f"{percent(effect.flipped)} of the answers flipped, some each way"
        if other and other.remaining and other.remaining.high < 1 - self._relative_margin:
            moved = "fell" if (other.before.estimate or 0) > effect.chance else "rose"
            yield f"the mean probability, however, {moved} from {self.numbers.move(other)}"

    @property
    def _faulty_rewrites(self) -> str:
        return f"faulty rewrites ({_in_items(self._faulty)})"

    @property
    def _lost_gold_answers(self) -> str:
        return f"rewrites that lost their gold answer ({_in_items(self._lost_gold)})"


def _in_items(allowance: Allowance) -> str:
    if allowance.assumed_rate is None:
        return f"up to {percent(allowance.share)}, by the review"
    return f"assumed in {percent(allowance.share)} of the items"
