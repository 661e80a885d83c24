"""Finding text that is plainly not English, in which no cue could ever be found."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import regex
lazy from py3langid.langid import MODEL_FILE, LanguageIdentifier

from ablate.errors import InputError
from ablate.items.names import listed

# Common in English, and rare in other languages.
_ENGLISH_WORDS = frozenset(
    """the and that with this you your she his they them their it its were has have not from
    would could should what which who when there these those very but our about than then did does""".split()  # noqa: SIM905
)
_ADDRESS_OR_TAG = re.compile(r"<[^<>]{0,80}>|(?<![!-~])[!-;=?-~]*[@/\\_=][!-;=?-~]*")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")  # `re` breaks Hindi and Thai words at their vowel marks
_READ_LENGTH = 2_000
_FEWEST_WORDS = 3
_SAMPLED_TEXTS = 200
_LAST_LATIN_LETTER = "\u024f"
_ENGLISH_LIKE = ("en", "pcm")  # informal English often reads as Nigerian Pidgin
_DOUBTFUL_ODDS = 30
_PLAIN_ODDS = 1_000
_ENGLISH_ONLY = "Cues are found in English only."


class _Guess(NamedTuple):
    language: str
    odds: float
    """Against English."""


def find_foreign(texts: Sequence[str], name: str, place: Callable[[int], str]) -> tuple[list[int], list[str]]:
    """The index of each plainly foreign text, and a note for each doubtful one. Refuses a foreign set."""
    unsure = {index: words for index, text in enumerate(texts) if (words := _unless_english(text))}
    if len(unsure) > 0.9 * len(texts):
        _refuse_foreign_set(list(unsure.values())[:: 1 + len(unsure) // _SAMPLED_TEXTS], name)
    # A false alarm costs an item, and each further text is a further chance of one.
    plain_odds = _PLAIN_ODDS * max(1, len(texts) / 20)
    guesses = {index: _guess(words) for index, words in unsure.items()}
    doubts = [
        f"{place(index)}: {listed([texts[index]])} may not be English (its language looks like "
        f"{language!r}). {_ENGLISH_ONLY}"
        for index, (language, odds) in guesses.items()
        if _DOUBTFUL_ODDS < odds <= plain_odds
    ]
    return [index for index, guess in guesses.items() if guess.odds > plain_odds], doubts


def _refuse_foreign_set(texts: Sequence[Sequence[str]], name: str) -> None:
    """Texts too short to tell one by one can still be told together, but one long text must not decide."""

    def together(some: Sequence[Sequence[str]]) -> _Guess:
        return _guess([word for words in some for word in _evidence(words)][:_READ_LENGTH])

    unclear = [words for words in texts if _guess(words).odds <= _PLAIN_ODDS]
    if 2 * len(unclear) < len(texts) or together(unclear).odds > _PLAIN_ODDS:
        raise InputError(
            f"{name} is not in English (its language looks like {together(texts).language!r}). "
            f"{_ENGLISH_ONLY} Translate it, or name a column that is in English."
        )


def _unless_english(text: str) -> list[str]:
    """The words of a text, or none if they are English at a glance, as most are."""
    words = _WORD.findall(_ADDRESS_OR_TAG.sub(" ", text[:_READ_LENGTH]))
    english = sum(word.lower() in _ENGLISH_WORDS for word in words)
    return [] if english >= 0.08 * len(words) else words


def _is_latin(words: Sequence[str]) -> bool:
    letters = "".join(words)
    return sum(letter > _LAST_LATIN_LETTER for letter in letters) * 2 <= len(letters)


def _evidence(words: Sequence[str]) -> list[str]:
    """Names are foreign in any language, and "ha ha ha" is no evidence three times over."""
    if not _is_latin(words):
        return list(words)
    return list(dict.fromkeys([*words[:1], *(word for word in words[1:] if not word.istitle())]))


def _guess(words: Sequence[str]) -> _Guess:
    words = _evidence(words)
    if _is_latin(words) and sum(not word.istitle() for word in words) < _FEWEST_WORDS:
        return _Guess("en", 0)
    ranked = _identifier().rank(" ".join(words))
    language, probability = ranked[0]
    english = sum(share for name, share in ranked if name in _ENGLISH_LIKE)
    return _Guess(language, probability / max(english, 1e-30))


@cache
def _identifier() -> Any:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
