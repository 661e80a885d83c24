"""The lexicon's pattern language. A pattern is looked up by its key word and matched outward from it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

# Our own words rather than spaCy's tokens, so that a lexicon loads without spaCy.
WORD = re.compile(r"\d+(?:[.,:/]\d+)*(?:'?[^\W\d]+)?|\w+?(?=n't\b)|n't\b|\w+|(?<=\w)'\w+|\S", re.IGNORECASE)
_SLOT = re.compile(r"(?P<open>[\[(!]?)(?P<choices>[^\[\]()]+?)(?P<close>[\])]?)(?P<count>[?*+]?)")
_LONGEST_RUN = 8
_COUNTS = {"": (1, 1), "?": (0, 1), "*": (0, _LONGEST_RUN), "+": (1, _LONGEST_RUN)}

Sets = Mapping[str, Sequence[str] | re.Pattern[str]]


class Word(NamedTuple):
    text: str
    """In lower case."""
    tags: tuple[str, ...] = ()
    protected: bool = False


@dataclass(frozen=True)
class Slot:
    words: frozenset[str]
    shapes: tuple[re.Pattern[str], ...] = ()
    tags: frozenset[str] = frozenset()
    least: int = 1
    most: int = 1
    context: bool = False
    """Looked at, but no part of the cue."""
    forbidden: bool = False

    def accepts(self, word: Word) -> bool:
        return (
            word.text in self.words
            or not self.tags.isdisjoint(word.tags)
            or any(shape.fullmatch(word.text) for shape in self.shapes)
        )


@dataclass(frozen=True)
class Pattern:
    left: tuple[Slot, ...]
    """Nearest to the key first."""
    key: Slot
    right: tuple[Slot, ...]

    def match(self, words: Sequence[Word], key: int) -> tuple[int, int] | None:
        """The first and last word of the longest match around `words[key]`."""
        before = _reach(self.left, words, key - 1, -1)
        after = None if before is None else _reach(self.right, words, key + 1, 1)
        return None if before is None or after is None else (key - before, key + after)


def _reach(slots: Sequence[Slot], words: Sequence[Word], at: int, step: int) -> int | None:
    """How many words from `at` the slots take into the cue; None where they don't match."""
    if not slots:
        return 0
    slot, run = slots[0], 0
    while run < slot.most and 0 <= (index := at + run * step) < len(words):
        if not slot.accepts(words[index]) or (words[index].protected and not slot.context):
            break
        run += 1
    if slot.forbidden:
        return None if run else _reach(slots[1:], words, at, step)
    reaches = [
        rest + (0 if slot.context else taken)
        for taken in range(slot.least, run + 1)
        if (rest := _reach(slots[1:], words, at + taken * step, step)) is not None
    ]
    return max(reaches, default=None)


def split_words(phrase: str) -> list[str]:
    return WORD.findall(phrase.lower().replace("’", "'").replace("‑", "-"))


def literal(phrase: str, key: int | None = None) -> Pattern:
    """Matches the phrase as it stands. Its key is its longest word, unless one is given."""
    words = split_words(phrase)
    if key is None:
        key = max(range(len(words)), key=lambda index: len(words[index]))
    return _around([Slot(frozenset([word])) for word in words], key % len(words))


def parse_pattern(text: str, sets: Sets) -> Pattern:
    """Raises ValueError with the remedy."""
    slots, keys = [], []
    for part in text.split():
        found = _SLOT.fullmatch(part)
        if not found or found["open"] + found["close"] not in ("", "!", "[]", "()"):
            raise ValueError(f"can't read '{part}'; write word, a|b, [key], (context) or !forbidden")
        if found["open"] == "[":
            keys.append(len(slots))
        choices = parse_choices(found["choices"].split("|"), sets)
        slots.append(
            Slot(
                choices.words,
                choices.shapes,
                choices.tags,
                *_COUNTS[found["count"]],
                context=found["open"] in ("(", "!"),
                forbidden=found["open"] == "!",
            )
        )
    if len(keys) != 1 or slots[keys[0]].tags or slots[keys[0]].most + slots[keys[0]].least != 2:
        raise ValueError("put exactly one slot in [brackets], with words or sets but no tags, ?, * or +")
    pattern = _around(slots, keys[0])
    for side in (pattern.left, pattern.right):
        in_context = [slot.context for slot in side if not slot.forbidden]
        if in_context != sorted(in_context):
            raise ValueError("move each (context) slot to the start or the end")
    return pattern


def parse_choices(choices: Sequence[str], sets: Sets) -> Slot:
    """Each choice is a word, an `@set` or a TAG."""
    words: set[str] = set()
    shapes, tags = [], set()
    for choice in choices:
        if choice.startswith("@"):
            if (members := sets.get(choice[1:])) is None:
                raise ValueError(f"there is no set '{choice[1:]}'; define it under [sets] or [shapes]")
            if isinstance(members, re.Pattern):
                shapes.append(members)
            else:
                words.update(member.lower() for member in members)
        elif choice.isupper():
            tags.add(choice)
        elif len(split_words(choice)) == 1 or re.fullmatch(r"'\w+", choice):
            words.add(choice.lower())
        else:
            raise ValueError(f"'{choice}' is not one word; put spaces around each word, hyphen and dot")
    return Slot(frozenset(words), tuple(shapes), frozenset(tags))


def _around(slots: Sequence[Slot], key: int) -> Pattern:
    return Pattern(tuple(reversed(slots[:key])), slots[key], tuple(slots[key + 1 :]))
