"""The letters' probabilities, from the logprobs that a server sends with its reply."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ablate.models.letters import read_letter

NOT_AMONG_THE_TOP = -9999
LEAST_LETTER_MASS = 0.1
"""With less of a token's probability than this, the letters' shares of it are noise."""
_SPACES = str.maketrans("▁ĠĊ", "  \n")


def letter_probabilities(
    tokens: Sequence[Mapping[str, Any]], letter: str, choices: Sequence[str], prompt: str = ""
) -> dict[str, float] | None:
    """The choices' shares at the token where the reply gave `letter`; None if the server didn't give them."""
    by_spelling = {choice.upper(): choice for choice in choices}
    places = [index for index, token in enumerate(tokens) if by_spelling.get(_spelling(token)) == letter]
    if len(places) > 1:
        # The answer is where the reply comes to read as that letter. The others are mentions.
        texts = [str(token.get("token")).translate(_SPACES) for token in tokens]
        readings = {
            end: read_letter("".join(texts[:end]), choices, prompt) for at in places for end in (at, at + 1)
        }
        places = [at for at in places if readings[at] != letter == readings[at + 1]][-1:]
    if not places:
        return None
    top = [
        (_spelling(entry), math.exp(min(entry["logprob"], 0.0)))
        for entry in tokens[places[0]].get("top_logprobs") or ()
        if isinstance(entry.get("logprob"), int | float) and entry["logprob"] > NOT_AMONG_THE_TOP
    ]
    is_filler = sum(share == 1 for _, share in top) > 1
    hides_the_rest = len(top) == 1 and top[0][1] < 0.99
    shares = dict.fromkeys(choices, 0.0)
    for spelling, share in top:
        if spelling in by_spelling:
            shares[by_spelling[spelling]] += share
    total = sum(shares.values())
    if is_filler or hides_the_rest or not shares[letter] or total < LEAST_LETTER_MASS:
        return None
    return {choice: share / total for choice, share in shares.items()}


def _spelling(token: Mapping[str, Any]) -> str:
    """Without the space, as any tokenizer writes it, and the punctuation that can share a letter's token."""
    return str(token.get("token") or "").translate(_SPACES).strip(" \t\n*_$`\"'()[]{}.:").upper()
