"""Writes give-away words as a lexicon."""

import json
from collections.abc import Sequence

from ablate.discovery.ranking import GiveAway

_LEAST_ODDS_RATIO = 1.5
# With no description, the writer and the verifier are shown the words themselves, and nothing of the labels.
_OPENING = """\
# Written by `cue-ablate discover`. A word behind a # is significant, but hardly moves the odds.
version = 1
ablation = "reword"
in_names = false

[[cues]]
category = "discovered"
words = [
"""


def as_lexicon(words: Sequence[GiveAway]) -> str:
    """Any large set has weak ties, as to "a" and "the", and few sentences can do without all of those."""
    strong = {word.cue for word in words if _is_strong(word)} or {word.cue for word in words}
    lines = (
        f"  {'' if word.cue in strong else '# '}{json.dumps(word.cue, ensure_ascii=False)},"
        f"  # {word.label!a} in {word.share:.0%} of {word.n:,}\n"
        for word in words
        if " " not in word.cue or strong.isdisjoint(word.cue.split())
    )
    return f"{_OPENING}{''.join(lines)}]\n"


def _is_strong(word: GiveAway) -> bool:
    low, high = sorted([word.share * (1 - word.chance), word.chance * (1 - word.share)])
    return high >= _LEAST_ODDS_RATIO * low
