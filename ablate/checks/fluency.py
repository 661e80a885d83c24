"""How much less likely a language model finds a rewrite's words than the original's."""

from rapidfuzz.distance import Indel

from ablate.models.protocols import Answer, TextRequest

_NEW_TOKEN = -6.0
"""The log-probability that a token may have for free where the original has none in its place."""
_LONG_WORD = 0.5
"""How much a fall counts at a word of four letters or more. Bad grammar shows at short words and marks."""


def request(text: str) -> TextRequest:
    """The line break shows where a sentence stops short."""
    return TextRequest(f"{text}\n")


def worst_fall(original: Answer, rewrite: Answer) -> tuple[float, str]:
    """The largest loss of log-probability at one token, as a number up to 0, and the words up to that token.

    The whole sentence's likelihood would not do, since shorter text always wins.
    """
    old, new = ([token.strip().lower() for token in answer.tokens] for answer in (original, rewrite))
    rarest = dict(sorted(zip(old, original.values, strict=True), key=lambda pair: -pair[1]))
    expected = [min(_NEW_TOKEN, rarest.get(token, 0)) for token in new]  # a rare word may have moved
    for block in Indel.opcodes(old, new).as_matching_blocks():
        expected[block.b : block.b + block.size] = original.values[block.a : block.a + block.size]
    falls = [
        ((value - expected[place]) * (_LONG_WORD if token.isalpha() and len(token) > 3 else 1), place)
        for place, (token, value) in enumerate(zip(new, rewrite.values, strict=False))
    ][1:]
    fall, place = min(falls, default=(0.0, 0))
    start = len("".join(rewrite.tokens[: place + 1]).split())
    return min(fall, 0.0), " ".join("".join(rewrite.tokens).split()[max(start - 3, 0) : start + 1])
