"""The markup of a template's text: `{slot}`, `{one/another}` and `[control | experimental]`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ablate.errors import InputError

MAX_DEPTH = 10
_SEPARATOR = {"{": "/", "[": "|"}
_CLOSER = {"{": "}", "[": "]"}


@dataclass(frozen=True)
class Blank:
    name: str
    capital: bool


@dataclass(frozen=True)
class Choice:
    options: tuple[Pattern, ...]


@dataclass(frozen=True)
class Contrast:
    options: tuple[Pattern, ...]
    """The control side, then the experimental one."""


Part = str | Blank | Choice | Contrast
Pattern = tuple[Part, ...]


def parse_pattern(text: str, place: str) -> Pattern:
    text = " ".join(text.split())
    # Each open bracket, with the alternatives read inside it so far; the whole text is at the bottom.
    stack: list[tuple[str, int, list[list[Part]]]] = [("", 0, [[]])]

    def fault(position: int, problem: str) -> InputError:
        return InputError(f"{place}: near {text[max(0, position - 10) : position + 30]!r}: {problem}")

    for token in re.finditer(r" ?[/|] ?|[{\[] ?| ?[}\]]|(?:(?! ?[/|}\]])[^{\[])+", text):
        mark = token[0].strip()
        opener, start, alternatives = stack[-1]
        if mark in _CLOSER:
            if mark == "[" and any(bracket == "[" for bracket, _, _ in stack):
                raise fault(token.start(), "one contrast is inside another. Close the first with ].")
            if len(stack) > MAX_DEPTH:
                raise fault(token.start(), f"brackets are over {MAX_DEPTH} deep. Use a named slot.")
            stack.append((mark, token.start(), [[]]))
        elif mark == _SEPARATOR.get(opener):
            alternatives.append([])
        elif mark == _CLOSER.get(opener):
            stack.pop()
            try:
                stack[-1][2][-1].append(_close(opener, [tuple(parts) for parts in alternatives]))
            except ValueError as error:
                raise fault(start, str(error)) from None
        elif mark in ("}", "]", "|"):
            raise fault(token.start(), f"{mark} is out of place. Write {{one/another}} or [one | other].")
        else:
            alternatives[-1].append(token[0])

    opener, start, alternatives = stack[-1]
    if opener:
        raise fault(start, f"{opener} is never closed. Add {_CLOSER[opener]}.")
    return tuple(alternatives[0])


def _close(opener: str, alternatives: list[Pattern]) -> Part:
    if opener == "[":
        if len(alternatives) != 2 or alternatives[0] == alternatives[1]:
            raise ValueError("a contrast needs two different sides. Write [control | experimental].")
        return Contrast(tuple(alternatives))
    match alternatives:
        case [(str(name),)] if name.isidentifier():
            return Blank(name.lower(), capital=name[0].isupper())
        case [_]:
            raise ValueError("braces hold a slot's name or a choice. Write {slot} or {one/another}.")
    return Choice(tuple(alternatives))


def walk(pattern: Pattern) -> Iterator[Part]:
    """Every part, however deep."""
    for part in pattern:
        yield part
        if isinstance(part, Choice | Contrast):
            for option in part.options:
                yield from walk(option)
