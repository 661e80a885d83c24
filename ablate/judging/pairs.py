"""The tasks for pairs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from ablate.items.item import CONTROL, EXPERIMENTAL, Item
from ablate.judging.task import Query, Task, choice_request, lettered
from ablate.models.protocols import Answer, TextRequest
from ablate.prompts import JudgePrompts
from ablate.text.edits import diff, words

ORDERS = {"first": (EXPERIMENTAL, CONTROL), "second": (CONTROL, EXPERIMENTAL)}
# Words whose grammar depends on a licensor elsewhere: both sides hold them, yet they are what a pair tests.
_POLARITY_ITEMS = ("ever", "yet", "anymore", "any longer", "at all")


@dataclass(frozen=True)
class PairChoice(Task):
    """Forced choice between the sides, asked in both orders."""

    prompts: JudgePrompts
    questions: Mapping[str, Mapping[str, str]]
    """Item id -> question's name -> wording."""
    formats: Sequence[int]
    repeats: int

    def queries(self, item: Item, texts: Mapping[str, str]) -> list[Query]:
        queries = []
        template = self.prompts.context * bool(item.context) + self.prompts.pair
        ways = product(ORDERS, self.questions[item.id].items(), self.formats, range(self.repeats))
        for order, (name, wording), answers, repeat in ways:
            first, second = (texts[side] for side in ORDERS[order])
            options = lettered(self.prompts.pair_options[:answers])
            slots = {"first": first, "second": second, "question": wording, "context": item.context}
            request = choice_request(template, options, repeat, **slots)
            right = "A" if order == "first" else "B"
            query = Query(name, 0.5, (first, second), (request,), options, right, answers, order)
            queries.append(replace(query, repeat=repeat, context=item.context))
        return queries

    def read(self, query: Query, answers: Sequence[Answer]) -> dict[str, float]:
        probabilities = answers[0].probabilities or {}
        undecided = min(1.0, probabilities.get("C", 0.0) + probabilities.get("D", 0.0))
        score = min(1.0, probabilities.get(query.right, 0.0) + undecided / 2)
        return {"score": score, "decisive": 1 - undecided} if query.answers == 4 else {"score": score}


class Likelihood(Task):
    """Minimal pairs: does the model find the experimental text the more probable?"""

    ability = "likelihood"

    def queries(self, item: Item, texts: Mapping[str, str]) -> list[Query]:
        shown = (texts[EXPERIMENTAL], texts[CONTROL])
        return [Query("likelihood", 0.5, shown, tuple(map(TextRequest, shown)))]

    def read(self, query: Query, answers: Sequence[Answer]) -> dict[str, float]:
        experimental, control = (math.fsum(answer.values) for answer in answers)
        return {"score": 0.5 if experimental == control else float(experimental > control)}


def contrast_words(item: Item) -> tuple[str, ...]:
    """What a rewrite must keep for the pair to stay minimal."""
    control, experimental = item.texts[CONTROL], item.texts[EXPERIMENTAL]
    differing = (f"{control[edit.start : edit.end]} {edit.text}" for edit in diff(control, experimental))
    return tuple(dict.fromkeys([*words(" ".join(differing)), *_POLARITY_ITEMS]))
