"""How much less likely a language model finds a rewrite's words than the original's."""

from rapidfuzz.distance import Indel

from ablate.models.protocols import Answer, TextRequest

_NEW_WORD = -5.0
"""The log-probability that a new token may have for free."""


def request(text: str) -> TextRequest:
    """The line break shows where a sentence stops short."""
    return TextRequest(f"{text}\n")


def worst_fall(original: Answer, rewrite: Answer) -> tuple[float, str]:
    """The largest loss of log-probability at one token, as a number up to 0, and the words up to that token.

    The whole sentence's likelihood would not do, since shorter text always wins.
    """
    old, new = ([token.strip().lower() for token in answer.tokens] for answer in (original, rewrite))
    expected = [_NEW_WORD] * len(new)
    for block in Indel.opcodes(old, new).as_matching_blocks():
        expected[block.b : block.b + block.size] = original.values[block.a : block.a + block.size]
    falls = ((rewrite.values[place] - expected[place], place) for place in range(1, len(new)))
    fall, place = min(falls, default=(0.0, 0))
    start = len("".join(rewrite.tokens[: place + 1]).split())
    return min(fall, 0.0), " ".join("".join(rewrite.tokens).split()[max(start - 3, 0) : start + 1])
