"""Keeps a reply to given words, and close to its draft. Left free, a small model paraphrases."""

from collections.abc import Sequence
from functools import lru_cache

import torch
from torch import Tensor

from ablate.models.local.drafts import guess
from ablate.models.local.tokens import Tokenizer, Tokens

_PULL = 3.0  # log-odds in favour of going on as the draft does
_PUSH = 12.0  # and against going on into a banned phrase
_BARRED = -1e4


class Confinement:
    """`source` is the draft's tokens, and `kept` the same without its banned words."""

    def __init__(
        self, words: Sequence[str], source: Tokens, kept: Tokens, stops: frozenset[int], tokenizer: Tokenizer
    ) -> None:
        self._source, self._kept = source, kept
        self._allowed = sorted({*stops, *kept}.union(*(_spellings(word, tokenizer) for word in words)))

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
