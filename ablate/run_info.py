"""How a run was made: `run.json`."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

FORMAT_VERSION = 1
_QUERY = re.compile(r"((?:://|@)[^\s?#@]*)[?#](?!hidden-[0-9a-f]{6}\b)(\S+)")


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True, default=vars).encode()).hexdigest()


def hide_queries(value: Any) -> Any:
    """Any part of an address's query may be a key. A short hash takes its place, so that two still differ."""
    if isinstance(value, Mapping):
        return {key: hide_queries(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [hide_queries(entry) for entry in value]
    if isinstance(value, str):
        return _QUERY.sub(lambda m: f"{m[1]}?hidden-{hashlib.sha256(m[2].encode()).hexdigest()[:6]}", value)
    return value


@dataclass(frozen=True)
class ModelInfo:
    name: str
    roles: tuple[str, ...]
    """`rewriter`, `verifier`, `judge` or `check`."""
    identity: Mapping[str, Any] | None
    calls: int = 0
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    notes: tuple[str, ...] = ()
    """Such as a setting that the server refused."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "identity", hide_queries(self.identity))


@dataclass(frozen=True)
class Marks:
    """How a verifier did on bundled rewrites whose labels are known."""

    verifier: str
    standing: Literal["trusted", "assisted", "ignored"]
    """It decided alone; the checking models joined it; or they decided without it."""
    right_passed: int
    right: int
    wrong_refused: int
    wrong: int


@dataclass(frozen=True)
class RunInfo:
    version: str
    """Of cue-ablate."""
    command: str
    """`run`, `rewrite`, `judge` or `compare`."""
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
    marks: Marks | None = None
    """None where no verifier read a rewrite."""
    gold_marks: Marks | None = None
    """The same for gold answers. No checking model joins in, so an `assisted` one is taken to miss more."""
    fields: tuple[str, ...] = ()
    """Those that were open to rewriting."""
    lexicons: tuple[str, ...] = ()
    """Those that hold the chosen cues: `default`, another bundled one's name, or a file."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "settings", hide_queries(self.settings))

    @property
    def lexicon_names(self) -> tuple[str, ...]:
        """By the settings, for a run that did not record them."""
        default = ["default"] * self.settings.get("default_lexicon", True)
        return self.lexicons or (*default, *self.settings.get("lexicon", ()))

    def gold_check_in_words(self, shown: Callable[[str], str] = str) -> str:
        """Who checked that the gold answers still hold. `shown` formats a model's name."""
        unchecked = (
            "A gold label may rest on a cue: only exact rules checked for that, and they miss most cases."
        )
        if not (marks := self.gold_marks):
            return unchecked
        tested = (
            f"In a separate test, on edits known to keep or lose an answer, it caught {marks.wrong_refused} "
            f"of {marks.wrong} lost answers and passed {marks.right_passed} of {marks.right} others"
        )
        verifier = f"The verifier {shown(marks.verifier)}"
        if marks.standing == "ignored":
            return f"{unchecked} {verifier} showed too little skill to be asked. {tested}."
        return (
            f"{verifier} read both versions of each kept item with its gold answer, and found that the "
            f"answer still follows. {tested}, at a bar set on those edits."
        )
