"""Counterbalanced lists of pairs, to put to people with a survey tool."""

import math
import random
from collections.abc import Mapping, Sequence
from itertools import product

import pandas as pd

from ablate.errors import InputError
from ablate.items.item import Item
from ablate.judging.pairs import ORDERS


def survey_lists(
    items: Sequence[Item],
    questions: Mapping[str | None, Mapping[str, str]],
    lists: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """A Latin square: no list has an item twice, and each item is in one list for each question and order.

    `questions` is an item's `group` -> question's name -> wording. More lists than the fewest share out the
    items, which makes each list shorter. `participant` and `answer` are left for the survey to fill in.
    """
    fewest = len(ORDERS) * math.lcm(*{len(questions[item.group]) for item in items})
    blocks, uneven = divmod(fewest if lists is None else lists, fewest)
    if uneven or not 1 <= blocks <= len(items):
        raise InputError(
            f"{lists} lists can't balance the questions and orders. "
            f"Give a multiple of {fewest}, from {fewest} to {fewest * len(items)}."
        )
    chance = random.Random(seed)
    # Neighbours go to different lists and conditions, which balances each list within group and template.
    dealt = sorted(chance.sample(items, len(items)), key=lambda item: (item.group or "", item.cluster))
    rows = []
    for number, (block, turn) in enumerate(product(range(blocks), range(fewest)), 1):
        placed = list(enumerate(dealt[block::blocks], turn))
        chance.shuffle(placed)
        for position, (step, item) in enumerate(placed, 1):
            conditions = list(product(questions[item.group].items(), ORDERS))
            (question, wording), order = conditions[step % len(conditions)]
            passage_a, passage_b = (item.texts[side] for side in ORDERS[order])
            rows.append(
                {"list": number, "position": position, "item": item.id, "question": question, "order": order}
                | {"wording": wording, "passage_a": passage_a, "passage_b": passage_b}
                | ({"context": item.context} if item.context else {})
                | {"participant": "", "answer": ""}
            )
    return pd.DataFrame(rows)
