"""Fills a template's slots once for both sides, so that all text outside a contrast is shared."""

import re
from collections.abc import Mapping, Sequence
from random import Random

from ablate.scenarios.pattern import Blank, Choice, Contrast, Part, Pattern
from ablate.scenarios.template import CHARACTERS, Template
from ablate.text.inflect import takes_an

_ARTICLE = re.compile(r"(?:(?<!\S)a|(?:^|(?<=[.!?] ))A)n?(?= $)")
_SPARE_SPACE = re.compile(r" +(?=[ .,;:!?])")


def fill(template: Template, random: Random) -> tuple[str, str, list[str]]:
    """The control, the experimental side, and the words of both but for the character's name and pronouns."""
    character = _pick(CHARACTERS, random)
    values: dict[str, Pattern] = {}
    for table in template.tables:
        values |= {name: _choose(value, random) for name, value in _pick(table, random).items()}
    text = _choose(template.text, random)

    named = values | {slot: (word,) for slot, word in character.items()}
    nameless = values | dict.fromkeys(character, ())
    control, experimental = (_SPARE_SPACE.sub("", _write(text, named, side)).strip() for side in (0, 1))
    wording = " ".join(_write(text, nameless, side) for side in (0, 1))
    return control, experimental, re.findall(r"\w+", wording.lower())


def _pick[T](options: Sequence[T], random: Random) -> T:
    # Python promises the same sequence in every version for random() alone, not for choice().
    return options[int(random.random() * len(options))]


def _choose(pattern: Pattern, random: Random) -> Pattern:
    """The pattern with each choice made."""
    parts: list[Part] = []
    for part in pattern:
        if isinstance(part, Choice):
            parts += _choose(_pick(part.options, random), random)
        elif isinstance(part, Contrast):
            parts.append(Contrast(tuple(_choose(side, random) for side in part.options)))
        else:
            parts.append(part)
    return tuple(parts)


def _write(pattern: Pattern, values: Mapping[str, Pattern], side: int) -> str:
    """Side 0 is the control."""
    text = ""
    for part in pattern:
        if isinstance(part, Blank):
            piece = _write(values[part.name], values, side)
            if part.capital:
                piece = piece[:1].upper() + piece[1:]
        elif isinstance(part, Contrast):
            piece = _write(part.options[side], values, side)
        else:
            piece = str(part)
        text = _join(text, piece)
    return text


def _join(text: str, piece: str) -> str:
    """An "a" or "an" just before a slot, choice or contrast agrees with what is put there."""
    if text.endswith(" "):
        piece = piece.lstrip()
    if piece and (article := _ARTICLE.search(text, max(0, len(text) - 3))):
        text = text[: article.start() + 1] + ("n " if takes_an(piece) else " ")
    return text + piece
