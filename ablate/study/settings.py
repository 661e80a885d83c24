"""A study's settings: the keys of `study.toml`, which options and keyword arguments also set."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator, model_validator

from ablate.cues.finder import CueFinder
from ablate.cues.lexicon import load_lexicon
from ablate.items.columns import Columns
from ablate.judging.function import JudgeFunction
from ablate.models.pool import name_of
from ablate.models.protocols import Backend
from ablate.models.settings import DEFAULT_JUDGE, DEFAULT_MODEL, ModelSettings, Spending
from ablate.progress import Progress
from ablate.schema import OneOrMore, Settings, as_list, read_toml
from ablate.stats.results import DEFAULT_SCORE, Margins, Score
from ablate.text.parser import Parser


def _comma_listed(value: Any) -> Any:
    parts = (part.strip() for entry in as_list(value) for part in str(entry).split(","))
    return [int(part) if part.isdigit() else part for part in dict.fromkeys(parts)]


def _model(value: Any) -> Any:
    return value if callable(value) or hasattr(value, "identity") else ModelSettings.model_validate(value)


def _stored(model: Any) -> Any:
    return model.model_dump(mode="json") if isinstance(model, ModelSettings) else {"model": name_of(model)}


type NamedOr[Own] = Annotated[ModelSettings | Own, PlainValidator(_model), PlainSerializer(_stored)]
"""A model by its name or settings, or an object that a Python caller built."""
type CommaList[T] = Annotated[tuple[T, ...], BeforeValidator(_comma_listed)]
Wording = Annotated[str, Field(pattern=r"\S")]


class CueSettings(Settings):
    cues: CommaList[str] = ()
    lexicon: OneOrMore[Path] = ()
    words: OneOrMore[Wording] = Field(default=(), exclude_if=lambda given: not given)
    default_lexicon: bool = True
    protect: OneOrMore[Wording] = ()
    spacy: str | None = None

    def finder(self, progress: Progress) -> CueFinder:
        sources = [*(["default"] if self.default_lexicon else []), *map(str, self.lexicon)]
        lexicon = load_lexicon(sources, self.cues, self.words)
        finder = CueFinder(lexicon, Parser(self.spacy, progress), self.cues, self.protect)
        unused = set(lexicon.names_of(lexicon.categories)) - set(lexicon.names_of(finder.categories))
        for name in (path.name for path in self.lexicon if path.name in unused):
            progress.note(f"{name} is not used, since --cues names none of its categories. Add one there.")
        return finder


class ItemSettings(Settings):
    columns: Columns = Columns()
    sample: int | None = Field(default=None, gt=0)
    seed: int = 0


class FlagSettings(CueSettings, ItemSettings):
    pass


class CheckSettings(CueSettings):
    checks: str = "default"
    verifier: NamedOr[Backend] | None = None
    """None stands for the rewriter's model, or for the default model where nothing is rewritten."""


class EffectSettings(Settings):
    margin: float = Field(default=Margins.absolute, gt=0, lt=1)
    relative_margin: float = Field(default=Margins.relative, gt=0, lt=1)
    by: OneOrMore[str] = ()

    @property
    def margins(self) -> Margins:
        return Margins(self.margin, self.relative_margin)


class CompareSettings(EffectSettings):
    score: Score | None = None
    """None leaves it to the trials."""
    chance: float | None = Field(default=None, ge=0, lt=1)


class Study(ItemSettings, CheckSettings, EffectSettings, Spending):
    format_version: Literal[1] = 1
    input: Path | None = None
    out: Path | None = None
    prompts: Path | None = None

    rewriter: NamedOr[Backend] | None = ModelSettings(model=DEFAULT_MODEL)
    """None stands for `rules`."""
    llm_only: bool = False
    rounds: int = Field(default=3, ge=1, le=20)
    placebo: bool = False
    by_category: bool = False
    ratings: OneOrMore[Path] = ()

    judges: OneOrMore[NamedOr[Backend | JudgeFunction]] = (ModelSettings(model=DEFAULT_JUDGE),)
    task: Literal["choice", "label", "likelihood"] | None = None
    question: OneOrMore[Wording] = ()
    answers: CommaList[Literal[2, 4]] = Field(default=(2,), min_length=1)
    score: Score = DEFAULT_SCORE
    repeats: int = Field(default=1, ge=1, le=1000)
    label_names: dict[str, str] = Field(default_factory=dict)

    @model_validator(mode="before")
    @classmethod
    def _rules_need_no_model(cls, values: dict[str, Any]) -> dict[str, Any]:
        return values | {"rewriter": None} if values.get("rewriter") == "rules" else values

    @model_validator(mode="after")
    def _has_the_llm_it_needs(self) -> Self:
        if self.rewriter is None and self.llm_only:
            raise ValueError("--llm-only needs an LLM. Leave it out, or name a model with --rewriter")
        return self

    def stored(self, command: str) -> dict[str, Any]:
        """For `run.json`, which gets shared.

        Files go by name alone. A model that the command doesn't open is left out: only opening it checks
        that its settings hold no credential.
        """
        values = self.model_dump(mode="json", exclude={"input", "out", "format_version"})
        values["rewriter"] = values["rewriter"] or "rules"
        values["judges"] = [_stored(judge) for judge in self.judges if isinstance(judge, ModelSettings)]
        for unopened in {"rewrite": ["judges"], "judge": ["rewriter", "verifier"]}.get(command, ()):
            del values[unopened]
        return _map_paths(values, lambda path: Path(path).name)


def read_study(path: Path, overrides: Mapping[str, Any]) -> Study:
    """Paths in the file are relative to it."""

    def located(name: str) -> str:
        if name.startswith("~/"):
            return str(Path(name).expanduser())
        return name if name == "default" else str(path.parent / name)

    def local_model(value: Any) -> Any:
        """`hf:NAME` is a folder beside the file if there is one, and else a name on the hub."""
        if isinstance(value, list):
            return [local_model(entry) for entry in value]
        table = value if isinstance(value, dict) else {"model": value}
        name = str(table.get("model"))
        folder = path.parent / name.removeprefix("hf:")
        is_folder = name.startswith("hf:") and folder.is_dir()
        return {"name": name} | table | {"model": f"hf:{folder}"} if is_folder else value

    values = _map_paths(read_toml(path), located)
    values |= {key: local_model(values[key]) for key in values.keys() & {"rewriter", "verifier", "judges"}}
    if isinstance(spacy := values.get("spacy"), str) and (path.parent / spacy).is_dir():
        values["spacy"] = located(spacy)
    if isinstance(values.get("columns"), dict) and isinstance(overrides.get("columns"), dict):
        overrides = {**overrides, "columns": values["columns"] | overrides["columns"]}
    return Study.parse(values | dict(overrides), str(path))


def _map_paths(values: dict[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    def changed(value: Any) -> Any:
        if isinstance(value, list):
            return [changed(entry) for entry in value]
        return change(value) if isinstance(value, str) else value

    paths = {"input", "out", "prompts", "lexicon", "checks", "ratings"}
    return {key: changed(value) if key in paths else value for key, value in values.items()}
