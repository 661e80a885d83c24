"""Minimal pairs: does the model find the experimental text the more probable?"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ablate.items.item import CONTROL, EXPERIMENTAL, Item
from ablate.judging.task import Query, TrialScore
from ablate.models.model import Ability
from ablate.models.protocols import Answer, TextRequest
from ablate.text.edits import diff, words

# Words whose grammar depends on a licensor elsewhere: both sides hold them, yet they are what a pair tests.
_POLARITY_ITEMS = ("ever", "yet", "anymore", "any longer", "at all")


@dataclass(frozen=True)
class Likelihood:
    ability: Ability = "likelihood"

    def queries(self, item: Item, texts: Mapping[str, str]) -> list[Query]:
        shown = (texts[EXPERIMENTAL], texts[CONTROL])
        return [Query("likelihood", 0.5, shown, tuple(map(TextRequest, shown)))]

    def read(self, query: Query, answers: Sequence[Answer]) -> TrialScore:
        experimental, control = (math.fsum(answer.values) for answer in answers)
        return TrialScore(0.5 if experimental == control else float(experimental > control))


def contrast_words(item: Item) -> tuple[str, ...]:
    """What a rewrite must keep for the pair to stay minimal."""
    control, experimental = item.texts[CONTROL], item.texts[EXPERIMENTAL]
    differing = [
        word
        for edit in diff(control, experimental)
        for word in words(f"{control[edit.start : edit.end]} {edit.text}")
    ]
    return tuple(dict.fromkeys([*differing, *_POLARITY_ITEMS]))
