"""The lexicon's pattern language. A pattern is looked up by its key word and matched outward from it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

# Our own words rather than spaCy's tokens, so that a lexicon loads without spaCy.
WORD = re.compile(r"\d+(?:[.,:/]\d+)*(?:'?[^\W\d]+)?|\w+?(?=n't\b)|n't\b|\w+|(?<=\w)'\w+|\S", re.IGNORECASE)
_SLOT = re.compile(r"(?P<open>[\[(!]?)(?P<choices>[^\[\]()]+?)(?P<close>[\])]?)(?P<count>[?*+]?)")
_LONGEST_RUN = 6
_COUNTS = {"": (1, 1), "?": (0, 1), "*": (0, _LONGEST_RUN), "+": (1, _LONGEST_RUN)}


class Word(NamedTuple):
    text: str
    """In lower case."""
    tags: tuple[str, ...] = ()
    protected: bool = False


@dataclass(frozen=True)
class Choices:
    """What may stand in one place."""

    words: frozenset[str] = frozenset()
    tags: frozenset[str] = frozenset()
    shapes: tuple[re.Pattern[str], ...] = ()
    phrases: tuple[tuple[Choices, ...], ...] = ()

    def accepts(self, word: Word) -> bool:
        if word.text in self.words or not self.tags.isdisjoint(word.tags):
            return True
        return bool(self.shapes) and any(shape.fullmatch(word.text) for shape in self.shapes)

    def widths(self, words: Sequence[Word], at: int, step: int) -> Iterator[int]:
        """How many words each choice takes that matches from `at`, going left (-1) or right (1)."""
        if not 0 <= at < len(words):
            return
        if self.accepts(words[at]):
            yield 1
        if self.phrases and self._edges[step].accepts(words[at]):
            for phrase in self.phrases:
                fits = 0 <= at + (len(phrase) - 1) * step < len(words)
                if fits and all(part.accepts(words[at + n * step]) for n, part in enumerate(phrase[::step])):
                    yield len(phrase)

    @cached_property
    def _edges(self) -> dict[int, Choices]:
        return {step: _union([phrase[::step][0] for phrase in self.phrases]) for step in (1, -1)}


Sets = Mapping[str, Choices]


@dataclass(frozen=True)
class Slot:
    choices: Choices
    least: int = 1
    most: int = 1
    context: bool = False
    """Looked at, but no part of the cue."""
    forbidden: bool = False


@dataclass(frozen=True)
class Pattern:
    left: tuple[Slot, ...]
    """Nearest to the key first."""
    key: Choices
    right: tuple[Slot, ...]

    def match(self, words: Sequence[Word], key: int) -> tuple[int, int] | None:
        """The first and last word of the longest match around `words[key]`."""
        after = _reach(self.right, words, key + 1, 1)
        before = None if after is None else _reach(self.left, words, key - 1, -1)
        return None if before is None or after is None else (key - before, key + after)


def _reach(slots: Sequence[Slot], words: Sequence[Word], at: int, step: int, repeats: int = 0) -> int | None:
    """How many words from `at` the slots take into the cue; None where they don't match."""
    if not slots:
        return 0
    slot = slots[0]
    widths = slot.choices.widths(words, at, step) if repeats < slot.most else iter(())
    if slot.forbidden:
        return None if any(widths) else _reach(slots[1:], words, at, step)
    best = _reach(slots[1:], words, at, step) if repeats >= slot.least else None
    for width in widths:
        if slot.context or not any(words[at + index * step].protected for index in range(width)):
            rest = _reach(slots, words, at + width * step, step, repeats + 1)
            if rest is not None:
                best = max(best or 0, rest + (0 if slot.context else width))
    return best


def split_words(phrase: str) -> list[str]:
    return WORD.findall(phrase.lower().replace("’", "'").replace("‑", "-"))


def literal(phrase: str, key: int | None = None) -> Pattern:
    """Matches the phrase as it stands. Its key is its longest word, unless one is given."""
    words = split_words(phrase)
    if key is None:
        key = max(range(len(words)), key=lambda index: len(words[index]))
    return _around([Slot(Choices(frozenset([word]))) for word in words], key % len(words))


def parse_pattern(text: str, sets: Sets) -> Pattern:
    """Raises ValueError with the remedy."""
    slots: list[Slot] = []
    keys = []
    for part in text.split():
        found = _SLOT.fullmatch(part)
        if not found or found["open"] + found["close"] not in ("", "!", "[]", "()"):
            raise ValueError(f"can't read '{part}'; write word, a|b, [key], (context) or !forbidden")
        slot = Slot(parse_choices(found["choices"].split("|"), sets), *_COUNTS[found["count"]])
        if found["open"] == "[":
            if slot.choices.tags or slot.choices.phrases or found["count"]:
                raise ValueError("the [key] takes single words only, with no tag, ?, * or +")
            keys.append(len(slots))
        slots.append(replace(slot, context=found["open"] in ("(", "!"), forbidden=found["open"] == "!"))
    if len(keys) != 1:
        raise ValueError("put exactly one slot, the key word, in [brackets]")
    pattern = _around(slots, keys[0])
    for side in (pattern.left, pattern.right):
        in_context = [slot.context for slot in side if not slot.forbidden]
        if in_context != sorted(in_context):
            raise ValueError("move each (context) slot to the start or the end")
    return pattern


def parse_choices(choices: Sequence[str], sets: Sets) -> Choices:
    """Each choice is a word, a TAG, an `@set`, or a phrase of those with spaces or _ between them."""
    return _union([_choice(choice, sets) for choice in choices])


def _choice(choice: str, sets: Sets) -> Choices:
    if len(parts := re.split(r"[\s_]+", choice)) > 1:
        phrase = tuple(parse_choices(part.split("|"), sets) for part in parts)
        if any(part.phrases for part in phrase):
            raise ValueError(f"'{choice}' has a phrase inside a phrase; write it out word by word")
        return Choices(phrases=(phrase,))
    if choice.startswith("@"):
        if choice[1:] not in sets:
            raise ValueError(f"there is no set '{choice[1:]}'; define it earlier, under [sets] or [shapes]")
        return sets[choice[1:]]
    if choice.isupper():
        return Choices(tags=frozenset([choice]))
    words = [choice.lower()] if re.fullmatch(r"'\w+", choice) else split_words(choice)
    if not words:
        raise ValueError("a choice is empty; remove the stray | or _")
    if len(words) > 1:
        return Choices(phrases=(tuple(Choices(frozenset([word])) for word in words),))
    return Choices(frozenset(words))


def _union(parts: Sequence[Choices]) -> Choices:
    if len(parts) == 1:
        return parts[0]
    return Choices(
        frozenset().union(*(part.words for part in parts)),
        frozenset().union(*(part.tags for part in parts)),
        tuple(dict.fromkeys(shape for part in parts for shape in part.shapes)),
        tuple(phrase for part in parts for phrase in part.phrases),
    )


def _around(slots: Sequence[Slot], key: int) -> Pattern:
    return Pattern(tuple(reversed(slots[:key])), slots[key].choices, tuple(slots[key + 1 :]))
