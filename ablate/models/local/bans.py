"""Finds banned words and phrases in a reply that is still being written."""

import re
from collections.abc import Iterable


class Bans:
    """Whole words, in any case and however they are split into tokens."""

    def __init__(self, phrases: Iterable[str], passage: str) -> None:
        patterns = {phrase: _pattern(phrase) for phrase in phrases if phrase.strip()}
        # "so" at the end of a reply may yet become "soaked". Waiting to see costs a pass through the model,
        # so it is done only where the passage has such a word.
        undecided = {p for p in patterns.values() if re.search(rf"(?<!\w){p}-?\w", passage, re.IGNORECASE)}
        self._finished = _any_of(rf"{pattern}(?!-?\w)" for pattern in patterns.values())
        self._unfinished = _any_of(
            rf"{pattern}(?!-?(?:\w|\Z))" if pattern in undecided else rf"{pattern}(?!-?\w)"
            for pattern in patterns.values()
        )

    def find(self, reply: str, finished: bool) -> re.Match[str] | None:
        return (self._finished if finished else self._unfinished).search(reply)

    def remove(self, text: str) -> str:
        return re.sub(" +(?=[ .,;:!?])", "", self._finished.sub("", text)).lstrip(" ,")


def _pattern(phrase: str) -> str:
    return re.sub("['’]", "['’]", r"\s+".join(re.escape(word) for word in phrase.split()))


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    longest_first = "|".join(sorted(patterns, key=len, reverse=True))
    return re.compile(rf"(?<!\w)(?<!\w-)(?:{longest_first or '(?!)'})", re.IGNORECASE)
