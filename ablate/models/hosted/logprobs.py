"""The letters' probabilities, from the logprobs that a server sends with its reply."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from ablate.models.letters import LEAST_LETTER_MASS

NOT_AMONG_THE_TOP = -9999


def letter_probabilities(
    tokens: Sequence[Mapping[str, Any]], letter: str, choices: Sequence[str]
) -> dict[str, float] | None:
    """The choices' shares at the token where the reply gave `letter`; None if the server didn't give them."""
    by_spelling = {choice.upper(): choice for choice in choices}
    places = [index for index, token in enumerate(tokens) if by_spelling.get(_spelling(token)) == letter]
    if not places:
        return None
    if len(places) > 1:
        # Only an opening letter that stands apart is surely the answer, and not a mention in the reasons.
        text = "".join(str(token.get("token")) for token in tokens[places[0] : places[0] + 2])
        if any(map(_spelling, tokens[: places[0]])) or re.search(r"\w[ ▁Ġ](?!because|since)\w", text):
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
    return str(token.get("token") or "").strip(" \t\n▁ĠĊ*_$`\"'()[]{}.:").upper()
