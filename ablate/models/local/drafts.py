"""What a draft, a text that a reply mostly repeats, does for it: guesses, and words to keep to."""

from collections.abc import Set
from functools import lru_cache

import torch
from torch import Tensor

from ablate.models.local.tokens import Tokenizer, Tokens
from ablate.models.protocols import GenerateRequest

_LONGEST_MATCH = 4
_PULL = 3.0  # log-odds in favour of going on as the draft does
_PUSH = 12.0  # and against going on into a banned phrase
_BARRED = -1e4


def guess(draft: Tokens, reply: Tokens, most: int) -> Tokens:
    """What follows the place in the draft that best matches the reply's end. A miss only costs time."""
    if not reply:
        return draft[:most]
    places = (place for place in range(1, len(draft) + 1) if draft[place - 1] == reply[-1])
    matches = [(_match_length(draft[:place], reply), -abs(place - len(reply)), place) for place in places]
    _, _, place = max(matches, default=(0, 0, len(draft)))
    return draft[place : place + most]


def _match_length(first: Tokens, second: Tokens) -> int:
    return sum(first[-length:] == second[-length:] for length in range(1, _LONGEST_MATCH + 1))


class Confinement:
    """Keeps a reply to given words, and close to its draft. Left free, a small model paraphrases."""

    def __init__(self, request: GenerateRequest, kept: Tokens, stops: Set[int], tokenizer: Tokenizer) -> None:
        """`kept` is the draft without its banned words."""
        self._source, self._kept = tokenizer.text(request.draft), kept
        self._allowed = sorted({*stops, *kept}.union(*(_spellings(w, tokenizer) for w in request.vocabulary)))

    def scores(self, logits: Tensor, reply: Tokens) -> Tensor:
        scores = torch.full_like(logits, _BARRED)
        scores[self._allowed] = logits[self._allowed]
        if following := guess(self._source, reply, 1):
            # Having copied the "for" of a banned "for an hour", a small model can't find a way out.
            is_kept = following == guess(self._kept, reply, 1)
            scores[following[0]] += _PULL if is_kept else -_PUSH
        return scores


@lru_cache(maxsize=4096)
def _spellings(word: str, tokenizer: Tokenizer) -> frozenset[int]:
    forms = (space + form for form in (word, word.lower(), word.capitalize()) for space in ("", " "))
    return frozenset(token for form in forms for token in tokenizer.text(form))
