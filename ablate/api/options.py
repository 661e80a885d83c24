"""The keyword arguments of the API, for type checkers and editors. `study.settings` validates them."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict

from ablate.models.protocols import Backend
from ablate.stats.results import Score

File = str | PathLike[str]
ModelChoice = str | Mapping[str, Any] | Backend
"""A name such as `hf:NAME`, a table of settings as in `study.toml`, or a back end of one's own."""


class CueOptions(TypedDict, total=False):
    cues: str | Sequence[str]
    lexicon: File | Sequence[File]
    words: Sequence[str]
    default_lexicon: bool
    protect: str | Sequence[str]
    spacy: str


class ItemOptions(TypedDict, total=False):
    columns: Mapping[str, str | bool | Sequence[str]]
    sample: int
    seed: int


class FlagOptions(CueOptions, ItemOptions, total=False):
    pass


class CheckOptions(CueOptions, total=False):
    checks: str
    verifier: ModelChoice


class EffectOptions(TypedDict, total=False):
    margin: float
    relative_margin: float
    by: str | Sequence[str]
    score: Score


class CompareOptions(EffectOptions, total=False):
    chance: float


class StudyOptions(ItemOptions, CheckOptions, EffectOptions, total=False):
    out: File
    prompts: File
    rewriter: ModelChoice
    llm_only: bool
    rounds: int
    placebo: bool
    by_category: bool
    ratings: File | Sequence[File]
    judge: Any
    """A `ModelChoice` or a function, or a list of them."""
    task: Literal["choice", "label", "likelihood"]
    question: str | Sequence[str]
    answers: int | str | Sequence[int]
    repeats: int
    label_names: Mapping[str, str]
    concurrency: int
    max_cost: float
    batch: bool
