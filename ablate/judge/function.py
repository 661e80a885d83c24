"""A Python function as a judge."""

from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

from ablate.errors import InputError
from ablate.judge.task import Query
from ablate.models.protocols import Answer

JudgeFunction = Callable[..., Any]


def call_judge(function: JudgeFunction, query: Query) -> Answer:
    """Gives it the texts as shown, and `choices=` for multiple choice."""
    is_pair = query.order is not None
    extra = {} if is_pair or query.label is not None else {"choices": list(query.options.values())}
    reply = function(*query.shown, **extra)
    if reply is None:
        return Answer(problem="refusal")
    if is_pair and isinstance(reply, Real):
        reply = {"A": float(reply), "B": 1 - float(reply)}
    if not isinstance(reply, Mapping):
        return Answer(str(reply), _over_options({reply: 1.0}, query), method="text")
    return Answer(probabilities=_over_options(reply, query))


def _over_options(weights: Mapping[Any, float], query: Query) -> dict[str, float]:
    keys = {
        name.casefold(): key
        for names in (query.options, query.options.values())
        for key, name in zip(query.options, names, strict=True)
    }
    named = {keys.get(str(name).strip().casefold(), ""): float(weight) for name, weight in weights.items()}
    total = sum(named.values())
    if "" in named or not total > 0 or min(named.values()) < 0:
        known = ", ".join(query.options if query.order else query.options.values())
        raise InputError(
            f"The judge function returned {dict(weights)}. Return one of {known}, "
            "a probability for each, or None for no answer."
        )
    return {key: named.get(key, 0.0) / total for key in query.options}
