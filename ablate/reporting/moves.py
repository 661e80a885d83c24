"""Which items and cues the change comes from. These describe; they test nothing."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ablate.reporting.funnel import example
from ablate.reporting.model import CueMove, ItemMove
from ablate.rewriting.outcome import Outcome
from ablate.stats.effects import flip
from ablate.stats.intervals import ROUNDING
from ablate.stats.pairing import Scores, task_names
from ablate.stats.results import POOLED

MOST_MOVES = 10
_TASK = ["question", "answers"]


class Moves:
    """One arm's items, paired with their originals exactly as the statistics pair them."""

    def __init__(self, scores: Scores, arm: str, outcomes: Mapping[str, Outcome]) -> None:
        self._outcomes = outcomes
        self._judged = scores.paired(arm)[[*_TASK, "item", "judge", "before", "after"]].dropna()
        means = self._judged.groupby([*_TASK, "item"])[["before", "after"]].mean().reset_index()
        self._means = means.assign(judge=POOLED, change=means["after"] - means["before"])

    def items(self) -> tuple[ItemMove, ...]:
        moved = self._means[self._means["change"].abs() > ROUNDING]
        largest = moved.sort_values("change", key=np.abs, ascending=False, kind="stable")
        rows = largest.drop_duplicates("item").head(MOST_MOVES)
        return tuple(self._move(row, shown=True) for row in rows.itertuples())

    def flips(self) -> tuple[ItemMove, ...]:
        flipped = self._judged[flip(self._judged["before"], self._judged["after"]) != 0]
        return tuple(self._move(row, shown=False) for row in flipped.itertuples())

    def cues(self) -> tuple[CueMove, ...]:
        """Ranked by mean change times the root of the item count, so that one item's noise does not lead."""
        found = [
            (item, " ".join(cue.text.lower().split()), cue.category)
            for item, outcome in self._outcomes.items()
            for cues in outcome.cues.values()
            for cue in cues
        ]
        held = pd.DataFrame(found, columns=["item", "cue", "category"], dtype=str).drop_duplicates()
        rows = self._means.astype({"item": str}).merge(held, on="item")
        cues = rows.groupby([*_TASK, "cue", "category"])["change"].agg(["mean", "size"]).reset_index()
        cues = cues.assign(weight=cues["mean"].abs() * np.sqrt(cues["size"]))
        largest = cues[cues["weight"] > ROUNDING].sort_values("weight", ascending=False, kind="stable")
        top = largest.drop_duplicates("cue").head(MOST_MOVES)
        return tuple(
            CueMove(cue, category, *task_names(question, answers), items, change)
            for question, answers, cue, category, change, items, _ in top.itertuples(index=False)
        )

    def _move(self, row: Any, *, shown: bool) -> ItemMove:
        outcome = self._outcomes.get(row.item) if shown else None
        task = task_names(row.question, row.answers)
        return ItemMove(row.item, row.judge, *task, row.before, row.after, outcome and example(outcome))
