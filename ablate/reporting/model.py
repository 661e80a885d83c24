"""The one report model: `report.json`. Loading it imports nothing heavy."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from pydantic import TypeAdapter, ValidationError, computed_field
lazy import pandas as pd

from ablate.analyses.results import Confounds, Humans, Thinking
from ablate.errors import InputError
from ablate.reporting.records import records_frame
from ablate.reviewing.results import Ratings
from ablate.rewriting.outcome import Status
from ablate.run_info import RunInfo
from ablate.stats.results import FORMER_SCORE, PLACEBO, POOLED, Effect, PositionBias, Score, Split, Unscored
lazy from ablate.stats.verdicts import differs

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Fault:
    """The rejected items that failed one check. An item can fail several."""

    check: str
    items: int
    example: str
    """The first one's reason."""


@dataclass(frozen=True)
class Funnel:
    """What became of the items in one arm."""

    arm: str
    items: int
    no_cues: int
    ablated: int
    cue_only: int
    rejected: int
    errors: int
    rejected_for: tuple[Fault, ...]
    authors: dict[str, int]
    """Rewriter -> the sentences that it wrote for kept items."""
    cues: dict[str, int]
    """Category -> the cues found."""
    checks: tuple[str, ...]
    """Those that the rewrites faced."""
    words_changed: float | None
    """Removed plus added, in the mean kept item."""
    first_error: str | None = None
    readers: dict[str, int] | None = None
    """Model -> the sentences of kept items that it read. None in runs that did not record them."""
    needs_cue: int = 0
    """Items that were left out because their gold answer rested on a cue."""

    @property
    def eligible(self) -> int:
        return self.items - self.no_cues

    @property
    def kept(self) -> int:
        return self.ablated + self.cue_only


@dataclass(frozen=True)
class Example:
    id: str
    status: Status
    original: dict[str, str]
    """Without the fields that have no cue and no part in the outcome."""
    rewrite: dict[str, str]
    reasons: tuple[str, ...] = ()


@dataclass(frozen=True)
class ItemMove:
    """An item's score in two arms: one judge's, or the mean over judges."""

    id: str
    judge: str
    question: str | None
    answers: int | None
    before: float
    after: float
    example: Example | None = None

    @property
    def way(self) -> str:
        """Of a flip."""
        return "right to wrong" if self.after < self.before else "wrong to right"


@dataclass(frozen=True)
class CueMove:
    """The mean change of the items that held a cue. They may have lost other cues too."""

    cue: str
    category: str
    question: str | None
    answers: int | None
    items: int
    change: float


@dataclass(frozen=True)
class ModelUse:
    """What this invocation asked of one model."""

    model: str
    calls: int
    cached: int
    input_tokens: int
    output_tokens: int
    cost: float | None
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Allowance:
    """The share of kept items that may hold some kind of fault."""

    share: float
    assumed_rate: float | None = None
    """The rate that it follows from; None where it is the upper bound from a review."""


@dataclass(frozen=True, repr=False)
class Report:
    format_version: int = FORMAT_VERSION
    answer: tuple[str, ...] = ()
    """How much of the effect remains, in plain sentences. The first has a line for each question."""
    cautions: tuple[str, ...] = ()
    effects: tuple[Effect, ...] = ()
    splits: tuple[Split, ...] = ()
    margin: float | None = None
    relative_margin: float | None = None
    family: str | None = None
    """What Benjamini-Hochberg was applied over, as a sentence."""
    score: Score | None = FORMER_SCORE
    """None where no pair was judged in both orders."""
    faulty: Allowance | None = None
    """What remains must exceed this before the answer says that some effect is left."""
    lost_gold: Allowance | None = None
    """A fall in accuracy must exceed this before the answer rules out lost gold answers."""
    funnel: tuple[Funnel, ...] = ()
    position_bias: tuple[PositionBias, ...] = ()
    unscored: tuple[Unscored, ...] = ()
    reading: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Judge -> how its answers were read."""
    moved_cues: tuple[CueMove, ...] = ()
    moved_items: tuple[ItemMove, ...] = ()
    flips: tuple[ItemMove, ...] = ()
    """Every item that a judge had right in one arm and wrong in the other."""
    examples: tuple[Example, ...] = ()
    confounds: Confounds | None = None
    humans: Humans | None = None
    thinking: Thinking | None = None
    review: Ratings | None = None
    run: RunInfo | None = None
    """With its models' calls, tokens and costs moved to `spending`."""
    signature: str = ""
    spending: tuple[ModelUse, ...] = ()
    """The only part that differs when the same study is run again."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def headline(self) -> tuple[str, ...]:
        """The lines that the terminal opens with."""
        return tuple(line for text in self.answer for line in text.split("\n"))

    @property
    def nothing_scored(self) -> bool:
        """Whether every item of every effect lacks a score that it needs."""
        return all(effect.incomplete and not effect.n for effect in self.effects)

    @property
    def has_scores(self) -> bool:
        return any(effect.n for effect in self.effects)

    @property
    def judges(self) -> list[str]:
        return list(dict.fromkeys(effect.judge for effect in self.effects if effect.judge != POOLED))

    @property
    def main_funnel(self) -> Funnel | None:
        return min(self.funnel, key=lambda funnel: arm_rank(funnel.arm), default=None)

    @property
    def main_arm(self) -> str:
        return min((effect.arm for effect in self.effects), key=arm_rank, default="")

    @property
    def in_main_arm(self) -> list[Effect]:
        arm = self.main_arm
        return [effect for effect in self.effects if effect.arm == arm]

    @property
    def pooled(self) -> list[Effect]:
        """The rows that the answer is about: one for each question and answer format."""
        return overall(self.in_main_arm)

    def by_split(self, whole: Effect) -> dict[str, dict[str, Effect]]:
        """Column -> value -> the row that is its part of `whole`."""
        rows: dict[str, dict[str, Effect]] = {split.column: {} for split in self.splits}
        for split in self.splits:
            rows[split.column].update((split.value, row) for row in overall(peers(split.effects, whole)))
        return rows

    def is_accuracy(self, effect: Effect) -> bool:
        return self.run.task == "label" if self.run else bool(effect.classes) or effect.flipped is not None

    def is_below_chance(self, effect: Effect) -> bool:
        """Accuracy that starts below chance is no effect, so none of it can be said to remain."""
        return self.is_accuracy(effect) and effect.size < 0 and differs(effect.before)

    def to_json(self) -> str:
        return _adapter().dump_json(self, indent=2, ensure_ascii=True).decode()

    @staticmethod
    def from_json(text: str, place: str = "report.json") -> Report:
        remedy = "Run the study's command again; cached answers are reused."
        try:
            version = json.loads(text)["format_version"]
            if version > FORMAT_VERSION:
                raise InputError(f"{place} is in format {version}. Upgrade cue-ablate to open it.")
            return _adapter().validate_json(text)
        except ValidationError as error:
            key = ".".join(map(str, error.errors()[0]["loc"]))
            raise InputError(f"{place} is damaged at {key}. {remedy}") from None
        except json.JSONDecodeError, KeyError, TypeError:
            raise InputError(f"{place} is damaged or is not a cue-ablate report. {remedy}") from None

    def to_frame(self, table: str = "effects") -> pd.DataFrame:
        """One of the report's tables. Nested values become columns such as `before_estimate`."""
        own = "effects funnel position_bias unscored moved_cues moved_items flips examples spending"
        tables = {name: getattr(self, name) for name in own.split()}
        tables["splits"] = [
            {"column": split.column, "value": split.value, **vars(effect)}
            for split in self.splits
            for effect in split.effects
        ]
        if self.confounds:
            tables |= {"confounds": self.confounds.effects, "shifts": self.confounds.shifts}
        if self.humans:
            tables |= {"humans": self.humans.contrasts, "terms": self.humans.terms}
        if self.thinking:
            tables["thinking"] = self.thinking.cells
        if table not in tables:
            raise InputError(f"This report has no table '{table}'. Choose from: {', '.join(tables)}.")
        return records_frame(tables[table])

    def __repr__(self) -> str:
        return f"<Report: {' '.join(self.answer)}>"


def arm_rank(arm: str) -> tuple[bool, bool]:
    """Lowest for the main arm, which the answer is about."""
    return arm != "ablated", arm == PLACEBO


def overall(effects: Iterable[Effect]) -> list[Effect]:
    """One for each arm, question and answer format."""
    return [effect for effect in effects if effect.judge == effect.group == POOLED]


def peers(effects: Iterable[Effect], whole: Effect) -> list[Effect]:
    """The rows with the same question, answer format and arm."""
    task = whole.question, whole.answers, whole.arm
    return [effect for effect in effects if (effect.question, effect.answers, effect.arm) == task]


def parts(effects: Iterable[Effect], kind: str) -> list[Effect]:
    """The rows of each `judge` over all groups, or of each `group`. Nothing where there is only one."""
    rows = [e for e in effects if getattr(e, kind) != POOLED and POOLED in (e.judge, e.group)]
    return rows if len({getattr(row, kind) for row in rows}) > 1 else []


@cache
def _adapter() -> TypeAdapter[Report]:
    return TypeAdapter(Report)
