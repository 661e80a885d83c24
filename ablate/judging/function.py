"""A Python function as a judge."""

import inspect
import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from numbers import Real
from typing import Any

from ablate.errors import InputError
from ablate.items.names import value_key
from ablate.judging.task import Query
from ablate.models.protocols import Answer

JudgeFunction = Callable[..., Any]


def call_judge(function: JudgeFunction, query: Query) -> Answer:
    """Gives it the texts as shown, `choices=` for multiple choice, and `context=` if it takes that."""
    is_pair = query.order is not None
    extra: dict[str, Any] = {}
    if not is_pair and query.label is None:
        extra["choices"] = list(query.options.values())
    if query.context and any(
        parameter.name == "context" or parameter.kind is parameter.VAR_KEYWORD
        for parameter in inspect.signature(function).parameters.values()
    ):
        extra["context"] = query.context
    reply = function(*query.shown, **extra)
    if reply is None:
        return Answer(problem="refusal")
    if is_pair and isinstance(reply, Real):
        reply = {"A": float(reply), "B": 1 - float(reply)}
    if not isinstance(reply, Mapping):
        return Answer(str(reply), _over_options({str(reply): 1.0}, query), method="text")
    return Answer(probabilities=_over_options(reply, query))


def _over_options(weights: Mapping[Any, float], query: Query) -> dict[str, float]:
    named: dict[str, float] = defaultdict(float)
    for reply, weight in weights.items():
        named[_option_key(str(reply).strip(), query)] += float(weight)
    total = sum(named.values())
    if "" in named or not 0 < total < math.inf or min(named.values()) < 0:
        known = ", ".join(query.options if query.order else query.options.values())
        raise InputError(
            f"The judge function returned {dict(weights)}. Return one of {known}, "
            "a probability for each, or None for no answer."
        )
    return {key: named.get(key, 0.0) / total for key in query.options}


def _option_key(name: str, query: Query) -> str:
    """Empty if it names no option. A function is never shown letters for classes, so it can't mean one."""
    names = {} if query.label is not None else {key: key for key in query.options}
    names |= {text: key for key, text in query.options.items()}
    return names.get(name) or {value_key(text): key for text, key in names.items()}.get(value_key(name), "")
