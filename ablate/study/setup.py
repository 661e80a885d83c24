"""Turns settings into arms and judges. Faults in them are found here, before any model loads."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from ablate.checks.checker import Checker
from ablate.checks.gold import GoldVerifier
from ablate.checks.profile import Profile, load_profile
from ablate.checks.verifier import Verifier
from ablate.cues.finder import CueFinder
from ablate.cues.lexicon import Lexicon
from ablate.errors import InputError
from ablate.items.item_set import ItemSet
from ablate.judging.function import JudgeFunction
from ablate.judging.pairs import contrast_words
from ablate.judging.plan import JudgingPlan
from ablate.judging.trials import TRIAL_COLUMNS, Judge
from ablate.models.model import Model
from ablate.models.pool import ModelPool, name_of
from ablate.models.settings import DEFAULT_MODEL, ModelSettings, Spending
from ablate.progress import Progress
from ablate.prompts import load_prompts
from ablate.rewriting.arm import Arm
from ablate.rewriting.writer import Writer
from ablate.run_info import ModelInfo, RunInfo, digest
from ablate.schema import read_toml
from ablate.study.settings import Study
from ablate.version import __version__

Command = Literal["run", "rewrite", "judge"]


class Setup:
    """A study that is ready to run."""

    def __init__(self, command: Command, study: Study, item_set: ItemSet, progress: Progress) -> None:
        self.command, self.study, self.item_set, self.progress = command, study, item_set, progress
        self.prompts = load_prompts(study.prompts)
        self.plan = JudgingPlan(
            item_set.name, item_set.items, self.prompts,
            study.task, study.question, study.answers, study.repeats, study.label_names,
        )  # fmt: skip
        self.questions = {} if command == "rewrite" else self.plan.wordings
        self.splits = {split_name(name): item_set.column(name) for name in study.by}
        minimal = study.task == "likelihood" and self.plan.kind == "likelihood"
        self.protected = {
            item.id: contrast_words(item) if minimal else item.fixed_choices for item in item_set.items
        }
        self._hashes = {"input": item_set.sha256, "prompts": self.prompts.digest}
        self.pool = ModelPool(Spending(**study.model_dump(include=set(Spending.model_fields))), progress)
        self.rewriter: Model | None = None
        self.verifier: Verifier | None = None
        self._lexicons: tuple[str, ...] = ()
        self.arms = [] if command == "judge" else self._open_arms()
        self.gold_verifier = GoldVerifier(self.verifier.model, self.prompts.gold) if self.verifier else None
        self.judges = [] if command == "rewrite" else self._open_judges()
        identities = [m.backend.identity for m in self.pool.models if self._roles(m) != ("check",)]
        # As written, since a judge's own name hides its address's query.
        written = {j.label: j.name or j.model for j in study.judges if isinstance(j, ModelSettings)}
        self._hashes["models"] = digest([identities, [written.get(j.name, j.name) for j in self.judges]])

    def info(self, *, complete: bool) -> RunInfo:
        return RunInfo(
            __version__,
            self.command,
            self.item_set.name,
            len(self.item_set.items),
            None if self.command == "rewrite" else self.plan.kind,
            self.study.stored(self.command),
            self._hashes,
            self.questions,
            tuple(
                ModelInfo(
                    model.name, self._roles(model), model.backend.identity,
                    notes=tuple(getattr(model.backend, "notes", ())), **vars(model.usage),
                )
                for model in self.pool.models
            ),
            complete,
            set_aside=self.item_set.set_aside,
            marks=self.verifier.marks if self.verifier else None,
            gold_marks=self.gold_verifier.marks if self.gold_verifier else None,
            fields=self.item_set.ablated_fields if self.arms else (),
            lexicons=self._lexicons,
        )  # fmt: skip

    def _open_arms(self) -> list[Arm]:
        study = self.study
        finder, profile = study.finder(self.progress), load_profile(study.checks)
        if study.rewriter:
            self.rewriter = self.pool.for_rewriting(study.rewriter)
            self.rewriter.require("generate", "Give --rewriter a language model, or `rules`.")
        if study.verifier:
            profile = profile.with_verifier()
            self.verifier = Verifier(self.pool.for_rewriting(study.verifier), self.prompts.verify)
        elif self.rewriter is None:
            profile = profile.without_models()
        elif profile.asks_verifier and self.rewriter.can("choose"):
            self.verifier = Verifier(self.rewriter, self.prompts.verify)
        self._hashes |= {"lexicon": finder.lexicon.digest, "checks": profile.digest, "words": _words_digest()}
        self._lexicons = finder.lexicon.names_of(finder.categories)
        arms = {"ablated": (finder, profile)}
        if study.by_category:
            arms |= {name: (finder.only([name]), profile) for name in _categories(study.cues, finder.lexicon)}
        if study.placebo:
            arms["placebo"] = finder, profile.for_placebo()
        return [self._arm(name, *parts) for name, parts in arms.items()]

    def _arm(self, name: str, finder: CueFinder, profile: Profile) -> Arm:
        checker, writer = Checker(profile, finder, self.pool, self.verifier), None
        # The default model's synonyms change the meaning in ways that it can't see itself.
        is_default = self.rewriter is not None and self.rewriter.name == DEFAULT_MODEL
        if (model := self.rewriter) and not (profile.keeps_cues and is_default and not self.study.llm_only):
            prompts = self.prompts.placebo if profile.keeps_cues else self.prompts.ablate
            writer = Writer(model, prompts, checker.models.kinds)
        uses_rules, hints = not self.study.llm_only, self.prompts.ablate.hints
        return Arm(name, finder, checker, uses_rules, writer, self.study.rounds, hints)

    def _open_judges(self) -> list[Judge]:
        named = [judge for judge in self.study.judges if isinstance(judge, ModelSettings)]
        models: list[Model | JudgeFunction] = [self.pool.open(settings) for settings in named]
        for own in (judge for judge in self.study.judges if not isinstance(judge, ModelSettings)):
            models.append(own if callable(own) else self.pool.adopt(name_of(own), own))
        names = [model.name if isinstance(model, Model) else name_of(model) for model in models]
        if not names:
            raise InputError("There is no judge. Name one with --judge.")
        if repeated := [name for name in names if names.count(name) > 1]:
            raise InputError(f"Two judges are called {repeated[0]}. Drop one, or give each its own `name`.")
        return [
            Judge(name, model, self.plan.task_for(model)) for name, model in zip(names, models, strict=True)
        ]

    def _roles(self, model: Model) -> tuple[str, ...]:
        roles = {
            "rewriter": model is self.rewriter,
            "verifier": self.verifier is not None and model is self.verifier.model,
            "judge": any(judge.model is model for judge in self.judges),
        }
        return tuple(role for role, has in roles.items() if has) or ("check",)


def split_name(column: str) -> str:
    """An input column may share its name with one of the trials' own."""
    return f"input_{column}" if column.strip().casefold() in (*TRIAL_COLUMNS, "status") else column


def _categories(chosen: Sequence[str], lexicon: Lexicon) -> list[str]:
    """The chosen categories; with one or none chosen, those one level below it."""
    names = list(chosen)
    if len(names) < 2:
        prefix = "".join(f"{name}." for name in names)
        below = (name.removeprefix(prefix) for name in lexicon.categories if name.startswith(prefix))
        names = [prefix + part for part in dict.fromkeys(name.split(".")[0] for name in below)]
    if len(names) < 2:
        raise InputError("--by-category needs at least two categories. Choose more with --cues.")
    if taken := {"original", "ablated", "placebo"} & set(names):
        raise InputError(
            f"The category '{taken.pop()}' has the name of a built-in arm. Rename it in its lexicon."
        )
    return names


def _words_digest() -> str:
    """Of the word lists that finding cues, the rules and the checks use beside the lexicon."""
    package = Path(__file__).parent.parent
    stages = ("text", "cues", "checks", "rewriting")
    return digest([read_toml(path) for stage in stages for path in sorted((package / stage).glob("*.toml"))])
