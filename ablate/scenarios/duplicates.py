"""The near-duplicate filter."""

from collections.abc import Sequence

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extractOne

MAX_SIMILARITY = 0.95


class DuplicateFilter:
    """Admits a wording unless editing at most one word in twenty gives one that was admitted."""

    def __init__(self) -> None:
        self._letters: dict[str, str] = {}
        self._admitted: list[str] = []

    def admit(self, wording: Sequence[str]) -> bool:
        # With one letter for each word, the fast edit distance of strings counts words.
        spelt = "".join(self._letters.setdefault(word, chr(len(self._letters))) for word in wording)
        if extractOne(
            spelt, self._admitted, scorer=Levenshtein.normalized_similarity, score_cutoff=MAX_SIMILARITY
        ):
            return False
        self._admitted.append(spelt)
        return True
