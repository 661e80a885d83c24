"""A task turns an item into requests, turns the answers into a score, and knows its chance level."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import ClassVar

from ablate.items.item import Item
from ablate.models.model import Ability
from ablate.models.protocols import Answer, ChoiceRequest, Message, Request


@dataclass(frozen=True)
class Query:
    """One trial, before it is answered."""

    question: str
    chance: float
    shown: tuple[str, ...]
    """The texts, in the order in which the judge sees them."""
    requests: tuple[Request, ...]
    options: Mapping[str, str] = field(default_factory=dict)
    """Each possible answer's key among the probabilities -> its wording."""
    right: str = ""
    """The key that scores: the experimental side's, or the gold label's."""
    answers: int | None = None
    order: str | None = None
    label: str | None = None
    repeat: int = 0
    context: str = ""


class Task(ABC):
    ability: ClassVar[Ability] = "choose"

    @abstractmethod
    def queries(self, item: Item, texts: Mapping[str, str]) -> list[Query]:
        """`texts` are the item's in one arm."""

    def read(self, query: Query, answers: Sequence[Answer]) -> dict[str, float]:
        """The trial's figures, from a usable answer to each request. By default, the likeliest option scores.

        A tie is shared, so that the order of the options decides nothing. Equal options are one answer.
        """
        shares: dict[str, float] = defaultdict(float)
        for key, probability in (answers[0].probabilities or {}).items():
            shares[query.options.get(key, key)] += probability
        top = [option for option, share in shares.items() if share == max(shares.values())]
        return {"score": (query.options.get(query.right, query.right) in top) / len(top)}


def lettered(options: Sequence[str]) -> dict[str, str]:
    return dict(zip(ascii_uppercase, options, strict=False))


def choice_request(template: str, options: Mapping[str, str], repeat: int, **slots: str) -> ChoiceRequest:
    listed = "\n".join(f"{letter}. {wording}" for letter, wording in options.items())
    return ChoiceRequest((Message("user", template.format(options=listed, **slots)),), tuple(options), repeat)
