"""Values inside a cell that holds a list or an object, such as `question.stem` or `answers.text.0`."""

import ast
import json
import warnings
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import numpy as np

from ablate.items.formats.stored import as_json

type Keys = tuple[str, ...]
"""The way to a value, from the outside in. A list's keys are "0", "1" and so on."""

_LISTS = (list, tuple, np.ndarray)


def members(value: object) -> dict[str, Any]:
    value, _ = unpacked(value)
    if isinstance(value, Mapping):
        return {str(key): member for key, member in value.items()}
    return {str(index): member for index, member in enumerate(value)} if isinstance(value, _LISTS) else {}


def value_at(value: object, keys: Keys) -> object:
    for key in keys:
        value = members(value).get(key)
    return value


def leaves(value: object) -> Iterator[tuple[Keys, object]]:
    """Every plain value, in order, at any depth."""
    waiting: list[tuple[Keys, object]] = [((), value)]
    while waiting:
        keys, value = waiting.pop()
        if inside := members(value):
            waiting += [((*keys, key), member) for key, member in reversed(inside.items())]
        else:
            yield keys, value


def replaced(value: object, keys: Keys, new: object) -> object:
    """A copy with `new` at `keys`. What was spelt out as text still is."""
    if not keys:
        return str(new) if isinstance(value, str) else new
    old, spell = unpacked(value)
    if isinstance(old, Mapping):
        return spell({k: replaced(v, keys[1:], new) if str(k) == keys[0] else v for k, v in old.items()})
    return spell([replaced(v, keys[1:], new) if str(k) == keys[0] else v for k, v in enumerate(old)])


def respelled(value: object, change: Callable[[str], str]) -> object:
    """A copy with every text changed, at any depth, keys included."""
    if isinstance(value, str) and change(value) != value:
        return change(value)
    old, spell = unpacked(value)
    if isinstance(old, Mapping):
        return spell({respelled(key, change): respelled(member, change) for key, member in old.items()})
    return spell([respelled(member, change) for member in old]) if isinstance(old, _LISTS) else value


def unpacked(value: object) -> tuple[Any, Callable[[object], object]]:
    """The list or object that a CSV's cell spells out, or else the value; and how to spell it so again."""
    if isinstance(value, str) and value.lstrip().startswith(("[", "{", "(")):
        for read, spell in ((json.loads, as_json), (ast.literal_eval, repr)):  # pandas saves the second
            try:
                with warnings.catch_warnings(action="ignore"):
                    found = read(value.strip())
            except ValueError, SyntaxError, TypeError, RecursionError, MemoryError:
                continue
            if isinstance(found, list | tuple | dict):
                return found, spell
    return value, lambda same: same
