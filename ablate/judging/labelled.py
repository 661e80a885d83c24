"""Items with a gold label: classes, or multiple choice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from ablate.items.item import Item
from ablate.items.names import value_key
from ablate.judging.task import Query, Task, choice_request, lettered
from ablate.models.protocols import TextRequest
from ablate.prompts import JudgePrompts


def class_of(item: Item, names: Mapping[str, str]) -> str:
    """The item's label as judges are shown it; case never makes another class."""
    label = (item.label or "").strip().casefold()
    return next((name for key, name in names.items() if value_key(key) == value_key(label)), label).casefold()


@dataclass(frozen=True)
class Labelled(Task):
    """Asks an LLM for the right option's letter."""

    prompts: JudgePrompts
    questions: Mapping[str, str]
    classes: Sequence[str]
    label_names: Mapping[str, str]
    repeats: int

    def queries(self, item: Item, texts: Mapping[str, str]) -> list[Query]:
        item = item.version(texts)
        texts = item.texts
        label = None if item.choices else class_of(item, self.label_names)
        options = lettered(item.choices or self.classes)
        right = next(letter for letter, option in options.items() if option == (label or item.label))
        shown = tuple(texts.values())
        text = shown[0] if len(shown) == 1 else "\n\n".join(f"{name}: {t}" for name, t in texts.items())
        chance = list(options.values()).count(options[right]) / len(options)
        queries = []
        for (name, wording), repeat in product(self.questions.items(), range(self.repeats)):
            request = choice_request(self.prompts.label, options, repeat, text=text, question=wording)
            queries.append(Query(name, chance, shown, (request,), options, right, label=label, repeat=repeat))
        return queries


@dataclass(frozen=True)
class Classified(Task):
    """Gives the texts to a classifier. It hears no question, but its trials stand beside the LLMs'."""

    questions: Sequence[str]
    model_labels: Mapping[str, str]
    """Class -> the classifier's name for it."""
    label_names: Mapping[str, str]
    ability = "classify"

    def queries(self, item: Item, texts: Mapping[str, str]) -> list[Query]:
        label, shown = class_of(item, self.label_names), tuple(texts.values())
        chance, right = 1 / len(self.model_labels), self.model_labels[label]
        requests = (TextRequest(*shown),)
        return [Query(name, chance, shown, requests, right=right, label=label) for name in self.questions]
