"""Finds the task that fits a test set and a judge, or says why none does."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import cast

from ablate.errors import InputError
from ablate.items.item import Item
from ablate.items.names import column_key
from ablate.judging.function import JudgeFunction
from ablate.judging.labelled import Classified, Labelled, class_of
from ablate.judging.pairs import Likelihood, PairChoice
from ablate.judging.task import Task
from ablate.models.model import Model
from ablate.models.protocols import Abilities
from ablate.prompts import Prompts

MOST_OPTIONS = 26


def illusion_of(item: Item) -> str:
    named = (value for column, value in item.columns.items() if column_key(column) == "illusion")
    return next(named, item.group or "").strip().casefold()


@dataclass(frozen=True)
class JudgingPlan:
    """How a test set is to be judged, whoever judges it."""

    source: str
    items: Sequence[Item]
    prompts: Prompts
    asked_task: str | None
    own_questions: Sequence[str]
    formats: Sequence[int]
    repeats: int
    label_names: Mapping[str, str]

    @property
    def kind(self) -> str:
        first = self.items[0]
        kind = self.asked_task or ("choice" if first.is_pair else "label")
        if kind == "label" and first.label is None:
            raise InputError(
                f"{self.source} has no labels to judge against. Name the column with --label, "
                "or a pair's columns with --control and --experimental."
            )
        if kind != "label" and not first.is_pair:
            raise InputError(
                f"The task '{kind}' needs pairs, and {self.source} has none. "
                "Name their columns with --control and --experimental."
            )
        if kind != "choice" and 4 in self.formats:
            raise InputError("--answers 4 applies only to a choice between a pair's sides. Leave it out.")
        if kind != "choice" and any(item.context for item in self.items):
            raise InputError("--context applies only to a choice between a pair's sides. Leave it out.")
        return kind

    @property
    def wordings(self) -> dict[str, str]:
        """Every question that is asked, by name."""
        if self.kind == "likelihood":
            return {}
        if self.own_questions:
            return {question: question for question in self.own_questions}
        if self.kind == "label":
            judge = self.prompts.judge
            return {"label": judge.choice_question if self.items[0].choices else judge.label_question}
        return {
            f"{illusion}, {perspective}": wording
            for illusion in dict.fromkeys(map(self._illusion, self.items))
            for perspective, wording in self.prompts.questions[illusion].items()
        }

    def task_for(self, judge: Model | JudgeFunction) -> Task:
        task: Task
        if self.kind == "likelihood":
            if not isinstance(judge, Model):
                raise InputError(
                    "A function can't judge by likelihood. Use a local language model (hf:NAME)."
                )
            task = Likelihood()
        elif self.kind == "choice":
            own = self.wordings if self.own_questions else None
            questions = {item.id: own or self.prompts.questions[self._illusion(item)] for item in self.items}
            task = PairChoice(self.prompts.judge, questions, self.formats, self.repeats)
        elif isinstance(judge, Model) and judge.can("classify"):
            task = Classified(list(self.wordings), self._model_labels(judge), self.label_names)
        else:
            task = self._labelled(judge)
        if isinstance(judge, Model):
            wanted = "a local language model (hf:NAME)" if self.kind == "likelihood" else "a language model"
            judge.require(task.ability, f"This test set needs {wanted} as its --judge.")
        return task

    def _illusion(self, item: Item) -> str:
        illusion = illusion_of(item)
        if illusion not in self.prompts.questions:
            raise InputError(
                f"{self.source}, item {item.id}: there is no question to ask. Give one with --question, "
                f"or an `illusion` column that holds one of {', '.join(self.prompts.questions)}."
            )
        return illusion

    def _classes(self) -> list[str]:
        classes = sorted({class_of(item, self.label_names) for item in self.items})
        if len(classes) < 2:
            raise InputError(
                f"Every item of {self.source} has the label '{classes[0]}', so accuracy has no chance level. "
                "Include items of at least two classes."
            )
        return classes

    def _labelled(self, judge: Model | JudgeFunction) -> Labelled:
        classes = [] if self.items[0].choices else self._classes()
        if max(len(classes), *(len(item.choices) for item in self.items)) > MOST_OPTIONS:
            raise InputError(
                f"{self.source} has over {MOST_OPTIONS} labels or choices, and each needs a letter. "
                "Check --label, or judge with a classifier."
            )
        numbers = [name for name in classes if re.fullmatch(r"[-+]?\d+(\.\d+)?", name)]
        unnamed = numbers and (numbers == classes or self.label_names)
        if unnamed and isinstance(judge, Model) and not self.own_questions:
            raise InputError(
                f"The labels of {self.source} are numbers, which tell {judge.name} nothing. "
                f"Name each, as in --label-name {numbers[0]}=negative, or explain them in --question."
            )
        return Labelled(self.prompts.judge, self.wordings, classes, self.label_names, self.repeats)

    def _model_labels(self, judge: Model) -> dict[str, str]:
        if self.items[0].choices or len(self.items[0].texts) > 2:
            raise InputError(
                f"{judge.name} classifies one or two texts, with no answer choices. Use an LLM judge."
            )
        labels = cast(Abilities, judge.backend).labels
        known = {label.casefold(): label for label in labels}
        classes = self._classes()
        # A bare 0 or 1 is not matched by position: data sets and models number their classes differently.
        if unknown := [name for name in classes if name not in known]:
            raise InputError(
                f"{self.source} has the label '{unknown[0]}', but {judge.name} knows {', '.join(labels)}. "
                f"Say which it is, as in --label-name {unknown[0]}={labels[0]}."
            )
        return {name: known[name] for name in classes}
