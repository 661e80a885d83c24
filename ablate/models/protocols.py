"""What a model can do. A back end is one class that offers some of it.

Each method takes a batch and yields `(index, answer)` in any order, as soon as each is known, so that
the cache holds it before an interruption.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


def chat(instructions: str, examples: Iterable[tuple[str, str]], request: str) -> tuple[Message, ...]:
    """Each example is a request and its reply."""
    shown = (m for asked, reply in examples for m in (Message("user", asked), Message("assistant", reply)))
    return Message("system", instructions), *shown, Message("user", request)


def without_system(messages: Sequence[Message]) -> tuple[Message, ...]:
    """For a model that refuses a system message: its text opens the next one."""
    system, first, *rest = messages
    return Message(first.role, f"{system.content}\n\n{first.content}"), *rest


@dataclass(frozen=True)
class GenerateRequest:
    messages: tuple[Message, ...]
    max_tokens: int
    """Room for the reply itself; a back end adds room for thinking."""
    banned: tuple[str, ...] = ()
    """Words and phrases that the reply must not hold, where the back end can bar them."""
    draft: str = ""
    """Text that the reply will mostly repeat. It may speed the reply up, but never changes it."""
    vocabulary: tuple[str, ...] = ()
    """If given, a back end that can do so keeps the reply close to the draft, and to these other words."""


@dataclass(frozen=True)
class ChoiceRequest:
    messages: tuple[Message, ...]
    choices: tuple[str, ...]
    """Answer letters."""
    repeat: int = 0


@dataclass(frozen=True)
class TextRequest:
    """A text to classify, or to give a likelihood for."""

    text: str
    second: str | None = None
    """For classifiers of two texts, such as a premise and its hypothesis."""


Request = GenerateRequest | ChoiceRequest | TextRequest
Problem = Literal["too_long", "refusal", "cut_off", "unreadable", "error"]


@dataclass(frozen=True)
class Answer:
    text: str = ""
    probabilities: Mapping[str, float] | None = None
    """Over the choices or class labels, summing to 1. An answer read from text has 1 for its letter."""
    values: tuple[float, ...] = ()
    """For a likelihood, each token's log-probability."""
    method: Literal["probabilities", "text"] = "probabilities"
    thinking: str = ""
    problem: Problem | None = None
    """Why there is no usable answer. An `error` has its cause in `text` and is never cached."""
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None
    """In US dollars, where the price is known."""
    tokens: tuple[str, ...] = ()
    """For a likelihood, the text of each token."""


Answers = Iterator[tuple[int, Answer]]


class Backend(Protocol):
    @property
    def identity(self) -> Mapping[str, Any] | None:
        """All that can change an answer besides the request, as JSON, known without loading weights.

        None means that answers can't be cached.
        """


class Abilities(Protocol):
    """A back end has any of these methods. With `classify` go the `labels` that it chooses from."""

    labels: tuple[str, ...]

    def generate(self, requests: Sequence[GenerateRequest]) -> Answers: ...
    def choose(self, requests: Sequence[ChoiceRequest]) -> Answers: ...
    def likelihood(self, requests: Sequence[TextRequest]) -> Answers: ...
    def classify(self, requests: Sequence[TextRequest]) -> Answers: ...
