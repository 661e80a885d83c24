"""The one report model: `report.json`. Loading it imports nothing heavy."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pydantic import TypeAdapter, ValidationError, computed_field
lazy import pandas as pd

from ablate.analyses.results import Confounds, Humans, Thinking
from ablate.errors import InputError
from ablate.reporting.records import records_frame
from ablate.reviewing.results import Ratings
from ablate.rewriting.outcome import Status
from ablate.run_info import RunInfo
from ablate.stats.results import FORMER_SCORE, Effect, PositionBias, Score, Split, Unscored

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
        tables = self._tables()
        if table not in tables:
            raise InputError(f"This report has no table '{table}'. Choose from: {', '.join(tables)}.")
        return records_frame(tables[table])

    def _tables(self) -> Mapping[str, Sequence[Any]]:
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
        return tables

    def __repr__(self) -> str:
        return f"<Report: {' '.join(self.answer)}>"


@cache
def _adapter() -> TypeAdapter[Report]:
    return TypeAdapter(Report)
