"""Turns settings into arms and judges. Faults in them are found here, before any model loads."""

import hashlib
import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from ablate import __version__
from ablate.checks.checker import Checker
from ablate.checks.profile import load_profile
from ablate.cues.lexicon import Lexicon
from ablate.errors import InputError
from ablate.items.item_set import ItemSet
from ablate.judging.function import JudgeFunction
from ablate.judging.likelihood import contrast_words
from ablate.judging.plan import JudgingPlan
from ablate.judging.trials import TRIAL_COLUMNS, Judge
from ablate.models.model import Model
from ablate.models.pool import ModelPool
from ablate.models.protocols import Backend
from ablate.models.settings import DEFAULT_MODEL, Spending
from ablate.progress import Progress
from ablate.prompts import load_prompts
from ablate.rewriting.arm import Arm
from ablate.rewriting.llm import LlmWriter
from ablate.run_info import ModelInfo, RunInfo
from ablate.study.settings import Study

Command = Literal["run", "rewrite", "judge"]
OwnJudge = JudgeFunction | Backend


class Setup:
    """A study that is ready to run. `own_rewriter` and `own_judges` are Python objects given for models."""

    def __init__(
        self,
        command: Command,
        study: Study,
        item_set: ItemSet,
        progress: Progress,
        own_rewriter: Backend | None = None,
        own_judges: Sequence[OwnJudge] = (),
    ) -> None:
        self.command, self.study, self.item_set, self.progress = command, study, item_set, progress
        self.prompts = load_prompts(study.prompts)
        self.plan = JudgingPlan(
            item_set.name, item_set.items, self.prompts,
            study.task, study.question, study.answers, study.repeats, study.label_names,
        )  # fmt: skip
        self.questions = {} if command == "rewrite" else self.plan.wordings
        self.splits = {self._split_name(name): item_set.column(name) for name in study.by}
        minimal = study.task == "likelihood" and self.plan.kind == "likelihood"
        self.protected = {
            item.id: contrast_words(item) if minimal else item.choices for item in item_set.items
        }
        self._hashes = {"input": item_set.sha256, "prompts": self.prompts.digest}
        self.pool = ModelPool(Spending(**study.model_dump(include=set(Spending.model_fields))), progress)
        self.rewriter: Model | None = None
        self.arms = [] if command == "judge" else self._open_arms(own_rewriter)
        self.judges = [] if command == "rewrite" else self._open_judges(own_judges)
        self._settings = study.stored(command)
        if own_rewriter and self.rewriter:
            self._settings["rewriter"] = {"model": self.rewriter.name}
        identities = [
            model.backend.identity for model in self.pool.models if self._roles(model) != ("check",)
        ]
        # As written, since a judge's own name hides its address's query.
        written = {settings.label: settings.name or settings.model for settings in study.judges}
        self._hashes["models"] = _digest([identities, [written.get(j.name, j.name) for j in self.judges]])

    def info(self, *, complete: bool) -> RunInfo:
        return RunInfo(
            __version__,
            self.command,
            self.item_set.name,
            len(self.item_set.items),
            None if self.command == "rewrite" else self.plan.kind,
            self._settings,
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
        )  # fmt: skip

    def _open_arms(self, own_rewriter: Backend | None) -> list[Arm]:
        study = self.study
        finder, profile = study.finder(self.progress), load_profile(study.checks)
        self._hashes |= {"lexicon": finder.lexicon.digest, "checks": profile.digest}
        finders = {"ablated": finder}
        if study.by_category:
            finders |= {name: finder.only([name]) for name in _categories(study.cues, finder.lexicon)}
        ablating = rewording = None
        if study.rewriter:
            model = self._adopt(own_rewriter) if own_rewriter else self.pool.open(study.rewriter)
            model.require("generate", "Give --rewriter a language model, or `rules`.")
            ask = partial(model.ask, "generate", doing=f"Rewriting with {model.name}")
            ablating = LlmWriter(model.name, ask, self.prompts.ablate)
            # A third of the default model's synonyms change the meaning in ways that pass the checks.
            if study.llm_only or own_rewriter or study.rewriter.model != DEFAULT_MODEL:
                rewording = LlmWriter(model.name, ask, self.prompts.placebo, keeps_cues=True)
            self.rewriter = model
        arms = [
            Arm(
                name,
                targets,
                Checker(profile, targets, self.pool),
                not study.llm_only,
                ablating,
                study.rounds,
            )
            for name, targets in finders.items()
        ]
        if study.placebo:
            checker = Checker(profile.for_placebo(), finder, self.pool)
            arms.append(
                Arm("placebo", finder, checker, not study.llm_only, rewording, study.rounds, is_placebo=True)
            )
        return arms

    def _open_judges(self, own_judges: Sequence[OwnJudge]) -> list[Judge]:
        models: list[Model | JudgeFunction] = [self.pool.open(settings) for settings in self.study.judges]
        models += [judge if callable(judge) else self._adopt(judge) for judge in own_judges]
        names = [model.name if isinstance(model, Model) else _name_of(model) for model in models]
        if not names:
            raise InputError("There is no judge. Name one with --judge.")
        if repeated := [name for name in names if names.count(name) > 1]:
            raise InputError(f"Two judges are called {repeated[0]}. Drop one, or give each its own `name`.")
        return [
            Judge(name, model, self.plan.task_for(model)) for name, model in zip(names, models, strict=True)
        ]

    def _adopt(self, backend: Backend) -> Model:
        return self.pool.adopt(_name_of(backend), backend)

    def _roles(self, model: Model) -> tuple[str, ...]:
        roles = {
            "rewriter": model is self.rewriter,
            "judge": any(judge.model is model for judge in self.judges),
        }
        return tuple(role for role, has in roles.items() if has) or ("check",)

    @staticmethod
    def _split_name(column: str) -> str:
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


def _name_of(model: Callable[..., object] | Backend) -> str:
    return str(getattr(model, "name", None) or getattr(model, "__name__", type(model).__name__))


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
