"""Items with a gold label: classes, or multiple choice."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ablate.items.item import Item
from ablate.items.names import value_key
from ablate.judging.task import Query, TrialScore, choice_request, lettered
from ablate.models.model import Ability
from ablate.models.protocols import Answer, TextRequest
from ablate.prompts import JudgePrompts


def class_of(item: Item, names: Mapping[str, str]) -> str:
    """The item's label as judges are shown it; case never makes another class."""
    label = (item.label or "").strip().casefold()
    return next((name for key, name in names.items() if value_key(key) == value_key(label)), label).casefold()


@dataclass(frozen=True)
class Labelled:
    """Asks an LLM for the right option's letter."""

    prompts: JudgePrompts
    questions: Mapping[str, str]
    classes: Sequence[str]
    label_names: Mapping[str, str]
    repeats: int
    ability: Ability = "choose"

    def queries(self, item: Item, texts: Mapping[str, str]) -> list[Query]:
        item = item.version(texts)
        texts = item.texts
        label = None if item.choices else class_of(item, self.label_names)
        options = lettered(item.choices or self.classes)
        right = next(letter for letter, option in options.items() if option == (label or item.label))
        shown = tuple(texts.values())
        text = shown[0] if len(shown) == 1 else "\n\n".join(f"{name}: {t}" for name, t in texts.items())
        return [
            Query(
                name,
                list(options.values()).count(options[right]) / len(options),
                shown,
                (choice_request(self.prompts.label, options, repeat, text=text, question=wording),),
                options,
                right,
                label=label,
                repeat=repeat,
            )
            for name, wording in self.questions.items()
            for repeat in range(self.repeats)
        ]

    def read(self, query: Query, answers: Sequence[Answer]) -> TrialScore:
        return _read_top(query, answers[0])


@dataclass(frozen=True)
class Classified:
    """Gives the texts to a classifier. It hears no question, but its trials stand beside the LLMs'."""

    questions: Sequence[str]
    model_labels: Mapping[str, str]
    """Class -> the classifier's name for it."""
    label_names: Mapping[str, str]
    ability: Ability = "classify"

    def queries(self, item: Item, texts: Mapping[str, str]) -> list[Query]:
        label, shown = class_of(item, self.label_names), tuple(texts.values())
        chance, right = 1 / len(self.model_labels), self.model_labels[label]
        return [
            Query(name, chance, shown, (TextRequest(*shown),), right=right, label=label)
            for name in self.questions
        ]

    def read(self, query: Query, answers: Sequence[Answer]) -> TrialScore:
        return _read_top(query, answers[0])


def _read_top(query: Query, answer: Answer) -> TrialScore:
    """A tie is shared, so that the order of the options decides nothing. Equal options are one answer."""
    shares: dict[str, float] = defaultdict(float)
    for key, probability in (answer.probabilities or {}).items():
        shares[query.options.get(key, key)] += probability
    top = [option for option, share in shares.items() if share == max(shares.values())]
    return TrialScore((query.options.get(query.right, query.right) in top) / len(top))
