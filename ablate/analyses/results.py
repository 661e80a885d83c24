"""What the analyses of a finished run find. What can't be estimated is None."""

from dataclasses import dataclass

from ablate.stats.results import Estimate, Heading


@dataclass(frozen=True)
class SurfaceMeasure:
    name: str
    family: str
    """Which of the ten groups of measures it belongs to."""
    description: str
    unmeasured: str | None = None
    """Why it could not be measured, with the remedy."""


@dataclass(frozen=True)
class AdjustedEffect(Heading):
    n: int
    clusters: int
    chance: float
    unadjusted: Estimate
    adjusted: Estimate
    """The score expected for a pair whose sides differ in none of the `adjusted_for` measures."""
    adjusted_for: tuple[str, ...]
    inseparable: tuple[str, ...]
    """Measures in which over 90% of the pairs differ one way: the effect can't be told apart from them."""
    left_out: tuple[str, ...]
    """Measures that vary here, but that the cell is too small to adjust for."""
    repeats_named: bool = False
    """A pooled row over a lone judge or group: a copy of the named row."""


@dataclass(frozen=True)
class Shift:
    """A measure's mean difference, experimental minus control, on the pairs that an arm kept."""

    measure: str
    group: str
    arm: str
    n: int
    before: Estimate
    after: Estimate | None = None
    """None, like `change`, where the run has only the original arm."""
    change: Estimate | None = None


@dataclass(frozen=True)
class Confounds:
    measures: tuple[SurfaceMeasure, ...]
    effects: tuple[AdjustedEffect, ...]
    shifts: tuple[Shift, ...]


@dataclass(frozen=True)
class Term:
    """A fixed effect in log odds, with its interval."""

    name: str
    estimate: Estimate


@dataclass(frozen=True)
class HumanContrast:
    """People against the models in one cell of the mixed model."""

    group: str
    question: str | None
    answers: int | None
    arm: str
    human_trials: int
    model_trials: int
    humans: Estimate
    """P(experimental chosen) for a typical item and person; `p` tests it against 0.5."""
    models: Estimate
    difference: Estimate
    """Models minus people, in log odds."""


@dataclass(frozen=True)
class Humans:
    formula: str
    """The model, in lme4's notation."""
    participants: int
    judges: int
    items: int
    contrasts: tuple[HumanContrast, ...]
    terms: tuple[Term, ...]
    random_sd: dict[str, float]
    """Grouping factor -> the standard deviation of its intercepts, in log odds."""
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class WordCount:
    word: str
    count: int
    traces: int
    """How many traces use it."""


@dataclass(frozen=True)
class ThinkingCell:
    judge: str
    group: str
    answers: int | None
    arm: str
    traces: int
    words: tuple[WordCount, ...]
    """The commonest first."""
    citing: int
    """How many traces cite psychology research."""
    citing_share: float


@dataclass(frozen=True)
class Thinking:
    cells: tuple[ThinkingCell, ...]
