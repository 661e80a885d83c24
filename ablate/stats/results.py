"""What a comparison finds. Shares run from 0 to 1; what can't be estimated, or doesn't apply, is None."""

from dataclasses import dataclass, field
from typing import Literal, get_args

POOLED = "all"
ORIGINAL = "original"
ABLATED = "ablated"
PLACEBO = "placebo"

Verdict = Literal[
    "inconclusive", "no_effect", "unchanged", "reversed", "removed", "weaker", "stronger", "persists"
]
LOSSES: tuple[Verdict, ...] = ("weaker", "removed", "reversed")
CHANGES: tuple[Verdict, ...] = (*LOSSES, "stronger")
Specificity = Literal["specific", "not_specific", "undetermined"]
FEWEST_PLACEBO_ITEMS = 10
POWER = 0.8

Score = Literal["preference", "choice", "probability"]
"""How the two orders of a pair make one score."""
SCORES: tuple[Score, ...] = get_args(Score)
DEFAULT_SCORE: Score = "preference"
FORMER_SCORE: Score = "probability"
"""That of a stored run which names none."""


@dataclass(frozen=True)
class Margins:
    """A change is negligible when it is within both: in score, and as a share of the effect."""

    absolute: float = 0.05
    relative: float = 0.25


@dataclass(frozen=True)
class Estimate:
    """With its 95% CR2 interval. `p` tests a score against chance and a difference against 0."""

    estimate: float | None = None
    low: float | None = None
    high: float | None = None
    se: float | None = None
    df: float | None = None
    p: float | None = None
    q: float | None = None
    """`p` after Benjamini-Hochberg."""
    se_assumed: bool = False
    """Whether `se` is the floor for scores that show no spread."""


@dataclass(frozen=True)
class Ratio:
    """With its 95% Fieller interval."""

    estimate: float
    low: float
    high: float


@dataclass(frozen=True)
class Variant:
    """A row's figures under another score, or on a part of its items. Its tests are in no family."""

    n: int
    before: Estimate
    after: Estimate | None = None
    change: Estimate | None = None
    remaining: Ratio | None = None


@dataclass(frozen=True)
class Recall:
    """The accuracy on the items of one gold class."""

    label: str
    n: int
    before: float
    after: float | None = None


@dataclass(frozen=True)
class Leaning:
    """The share of items whose mean probability is above chance; an exact tie counts as half."""

    before: float
    after: float | None = None


@dataclass(frozen=True)
class DecisiveAnswers:
    share: float | None
    """Of the decisive answers, the share that chose the experimental passage."""
    count: float
    """How many were decisive; a sum of probabilities where the judge gives those."""
    trials: int


@dataclass(frozen=True)
class Decisive:
    before: DecisiveAnswers
    after: DecisiveAnswers | None = None


@dataclass(frozen=True)
class Survival:
    """The original effect on the items that were kept, and on those that were not."""

    all: Estimate
    """On every item, those without cues included."""
    kept: Estimate
    dropped: Estimate
    no_cues: Estimate
    difference: Estimate
    """Dropped minus kept."""
    if_lost: Estimate
    """`after` on kept and dropped items together, had every dropped item fallen to chance.

    An item that is unscored only after ablation counts as dropped here.
    """
    if_kept: Estimate = Estimate()
    """The same, had they all kept their original scores. Empty where there are none."""
    needs_cue: Estimate = Estimate()
    """On those of the dropped items whose gold answer rested on a cue."""


@dataclass(frozen=True)
class Needed:
    """About how many more would settle an open change: more clusters, holding that many more kept items.

    Both are None where no feasible number would, as when the dropped items alone could exceed the margin.
    """

    items: int | None
    clusters: int | None


@dataclass(frozen=True)
class Heading:
    """What a row of a table is about."""

    judge: str
    group: str
    question: str | None
    answers: int | None
    arm: str


@dataclass(frozen=True)
class Effect(Heading):
    n: int
    """Kept items with a score in both arms."""
    verdict: Verdict | None
    """None, like `after` and `change`, where the trials have only the original arm."""
    before: Estimate
    after: Estimate | None
    change: Estimate | None
    chance: float
    clusters: int
    eligible: int
    """Items that have cues: kept, dropped or incomplete."""
    cue_only: int = 0
    """How many of the `n` had sides that were the same once the cues were gone."""
    no_cues: int = 0
    dropped: int = 0
    """Items with cues whose rewrite was not kept. Of those, `needs_cue` had an answer that rested on one."""
    needs_cue: int = 0
    incomplete: int = 0
    """Items that lack a score in an arm or an order; pooled over judges, each counts once a judge."""
    classes: int | None = None
    """Where scores are balanced accuracy, the number of gold classes among the `n` items."""
    lacks_classes: bool = False
    """Some gold class has no item here, so `before` and `after` are not tested against chance."""
    retained: float | None = None
    """The estimate in `remaining`. Some stored runs have it without the interval."""
    standardized: float | None = None
    """The change over the standard deviation of the items' changes (Cohen's d_z)."""
    leaning: Leaning | None = None
    """Only where scores are probabilities."""
    decisive: Decisive | None = None
    """Only for 4-way answers."""
    placebo: Estimate | None = None
    """This arm minus the placebo, on the items that have both."""
    not_specific: bool = False
    """Whether `specificity` is `not_specific`. In a stored run that lacks it: not shown to be specific."""
    needed: Needed | None = None
    survival: Survival | None = None
    repeats_named: bool = False
    """A pooled row over a lone judge or group: a copy of the named row, which a table can leave out."""
    remaining: Ratio | None = None
    """After over before, both measured from chance; only where before differs from chance."""
    within_margin: bool = False
    """Before is shown to be within the margin of chance."""
    unscored_after: float = 0.0
    """Of the kept items, the share that a judge scored before ablation and not after."""
    placebo_n: int | None = None
    """How many of the `n` items the placebo reached."""
    specificity: Specificity | None = None
    """Whether the change goes beyond the placebo's; only where there is both a change and a placebo."""
    flipped: float | None = None
    """Where answers are right or wrong, the share of items that changed either way."""
    flipped_to_wrong: float | None = None
    flipped_to_right: float | None = None
    recall: tuple[Recall, ...] = ()
    without_cue_only: Variant | None = None
    other_scores: dict[Score, Variant] = field(default_factory=dict)
    """In the overall rows of pairs judged in both orders, the two scores that are not in use."""

    @property
    def size(self) -> float:
        """The original effect: before, measured from chance."""
        return 0.0 if self.before.estimate is None else self.before.estimate - self.chance

    @property
    def shift(self) -> float:
        """The estimate of the change; 0 where there is none."""
        return (self.change and self.change.estimate) or 0.0

    @property
    def items(self) -> int:
        return self.eligible + self.no_cues


@dataclass(frozen=True)
class PositionBias:
    """How often the experimental passage is chosen when first and when second, on items judged in both."""

    judge: str
    question: str | None
    answers: int | None
    arm: str
    n: int
    first: float
    second: float
    gap: Estimate
    """First minus second: 1 for a judge that always says A."""
    in_choices: bool = False
    """False in a stored run that averaged probabilities instead."""


@dataclass(frozen=True)
class Unscored:
    judge: str
    arm: str
    trials: int
    unscored: int
    problems: dict[str, int] = field(default_factory=dict)
    """Problem -> count; `unknown` where the trials give none."""


@dataclass(frozen=True)
class Split:
    """The effects among the trials that have one value in one column."""

    column: str
    value: str
    effects: tuple[Effect, ...]
