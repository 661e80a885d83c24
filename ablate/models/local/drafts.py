"""Guesses how a reply goes on, from a text that it mostly repeats. A wrong guess only costs time."""

from ablate.models.local.tokens import Tokens

_LONGEST_MATCH = 4


def guess(draft: Tokens, reply: Tokens, most: int) -> Tokens:
    """What follows the place in the draft that best matches the reply's end."""
    if not reply:
        return draft[:most]
    places = (place for place in range(1, len(draft) + 1) if draft[place - 1] == reply[-1])
    matches = [(_match_length(draft[:place], reply), -abs(place - len(reply)), place) for place in places]
    if not matches:
        return ()
    _, _, place = max(matches)
    return draft[place : place + most]


def _match_length(first: Tokens, second: Tokens) -> int:
    lengths = range(1, _LONGEST_MATCH + 1)
    return sum(first[-length:] == second[-length:] for length in lengths)
