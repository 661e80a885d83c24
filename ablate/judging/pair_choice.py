"""Forced choice between a pair's sides, asked in both orders."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from ablate.items.item import CONTROL, EXPERIMENTAL, Item
from ablate.judging.task import Query, TrialScore, choice_request, lettered
from ablate.models.model import Ability
from ablate.models.protocols import Answer
from ablate.prompts import JudgePrompts

_ORDERS = {"first": (EXPERIMENTAL, CONTROL), "second": (CONTROL, EXPERIMENTAL)}


@dataclass(frozen=True)
class PairChoice:
    prompts: JudgePrompts
    questions: Mapping[str, Mapping[str, str]]
    """Item id -> question's name -> wording."""
    formats: Sequence[int]
    repeats: int
    ability: Ability = "choose"

    def queries(self, item: Item, texts: Mapping[str, str]) -> list[Query]:
        queries = []
        template = self.prompts.context * bool(item.context) + self.prompts.pair
        for order, (name, wording), answers, repeat in product(
            _ORDERS, self.questions[item.id].items(), self.formats, range(self.repeats)
        ):
            first, second = (texts[side] for side in _ORDERS[order])
            options = lettered(self.prompts.pair_options[:answers])
            request = choice_request(
                template, options, repeat, first=first, second=second, question=wording, context=item.context
            )
            right = "A" if order == "first" else "B"
            query = Query(name, 0.5, (first, second), (request,), options, right, answers, order)
            queries.append(replace(query, repeat=repeat, context=item.context))
        return queries

    def read(self, query: Query, answers: Sequence[Answer]) -> TrialScore:
        probabilities = answers[0].probabilities or {}
        undecided = min(1.0, probabilities.get("C", 0.0) + probabilities.get("D", 0.0))
        score = min(1.0, probabilities.get(query.right, 0.0) + undecided / 2)
        return TrialScore(score, 1 - undecided if query.answers == 4 else None)
