"""Refusing text that is plainly not English, in which no cue could ever be found."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import regex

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
_LAST_LATIN_LETTER = "\u024f"
_ENGLISH_LIKE = ("en", "pcm")  # informal English often reads as Nigerian Pidgin
_REMEDY = "Cues are found in English only."


def require_english(text: str, place: str) -> None:
    require_all_english([text], place, lambda _: place)


def require_all_english(texts: Sequence[str], name: str, place: Callable[[int], str]) -> None:
    """Texts too short to tell one by one are also judged together."""
    doubtful = {index: words for index, text in enumerate(texts) if (words := _unless_english(text))}
    if len(doubtful) > max(1, 0.9 * len(texts)):
        together = list(dict.fromkeys(word for words in doubtful.values() for word in words))
        if language := _foreign_language(together[:_READ_LENGTH]):
            raise InputError(
                f"{name} is not in English (its language looks like {language!r}). {_REMEDY} "
                "Translate it, or name a column that is in English."
            )
    for index, words in doubtful.items():
        if language := _foreign_language(words):
            raise InputError(
                f"{place(index)}: {listed([texts[index]])} is not English (its language looks like "
                f"{language!r}). {_REMEDY} Translate or remove it."
            )


def _unless_english(text: str) -> list[str]:
    """The words of a text, or none if they are English at a glance, as most are."""
    words = _WORD.findall(_ADDRESS_OR_TAG.sub(" ", text[:_READ_LENGTH]))
    english = sum(word.lower() in _ENGLISH_WORDS for word in words)
    return [] if english >= 0.08 * len(words) else words


def _foreign_language(words: Sequence[str]) -> str | None:
    """None unless there is no real doubt: a false alarm stops a whole study."""
    letters = "".join(words)
    if sum(letter > _LAST_LATIN_LETTER for letter in letters) * 2 <= len(letters):
        # Names are foreign in any language, and "ha ha ha" is no evidence three times over.
        words = list(dict.fromkeys([*words[:1], *(word for word in words[1:] if not word.istitle())]))
        if sum(not word.istitle() for word in words) < _FEWEST_WORDS:
            return None
    elif len(letters) < 2:
        return None
    ranked = _identifier().rank(" ".join(words))
    language, probability = ranked[0]
    odds = probability / max(sum(share for name, share in ranked if name in _ENGLISH_LIKE), 1e-30)
    # Related languages share the probability, so long odds against English are enough by themselves.
    return str(language) if odds > 3_000 or (odds > 300 and probability > 0.8) else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
