"""How a run was made: `run.json`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

FORMAT_VERSION = 1


@dataclass(frozen=True)
class ModelInfo:
    name: str
    roles: tuple[str, ...]
    """`rewriter`, `judge` or `check`."""
    identity: Mapping[str, Any] | None
    calls: int = 0
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    notes: tuple[str, ...] = ()
    """Such as a setting that the server refused."""


@dataclass(frozen=True)
class RunInfo:
    version: str
    """Of cue-ablate."""
    command: str
    """`run`, `rewrite` or `judge`."""
    source: str
    """The input's file name."""
    items: int
    task: str | None
    """`choice`, `label` or `likelihood`; None where nothing was judged."""
    settings: Mapping[str, Any]
    """The study's settings, under their names in `study.toml`."""
    hashes: Mapping[str, str]
    """SHA-256 of the `input`, `lexicon`, `checks`, `prompts` and `models`."""
    questions: Mapping[str, str] = field(default_factory=dict)
    """Name -> wording."""
    models: tuple[ModelInfo, ...] = ()
    complete: bool = False
    format_version: int = FORMAT_VERSION
    set_aside: Mapping[str, int] = field(default_factory=dict)
    """Reason -> the source's items that were left out for it. They are not among `items`."""
