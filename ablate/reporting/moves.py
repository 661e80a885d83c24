"""Which items and cues the change comes from. These describe; they test nothing."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from ablate.reporting.funnel import example
from ablate.reporting.model import CueMove, ItemMove, Report
from ablate.rewriting.outcome import Outcome
from ablate.stats.effects import flip
from ablate.stats.intervals import ROUNDING
from ablate.stats.pairing import Scores, task_names
from ablate.stats.results import ORIGINAL, POOLED

MOST_MOVES = 10
_TASK = ["question", "answers"]


def with_moves(report: Report, scores: Scores, outcomes: Sequence[Outcome]) -> Report:
    """Of the main arm's items, paired with their originals exactly as the statistics pair them."""
    if (arm := report.main_arm) in ("", ORIGINAL):
        return report
    by_id = {outcome.id.strip(): outcome for outcome in outcomes if outcome.arm == arm}
    judged = scores.paired(arm)[[*_TASK, "item", "judge", "before", "after"]].dropna()
    means = judged.groupby([*_TASK, "item"])[["before", "after"]].mean().reset_index()
    means = means.assign(judge=POOLED, change=means["after"] - means["before"])
    if report.run and report.run.task in ("label", "likelihood"):
        flipped = judged[flip(judged["before"], judged["after"]) != 0]
        report = replace(report, flips=tuple(_move(row, None) for row in flipped.itertuples()))
    moved = _largest(means, means["change"], "item").itertuples()
    items = tuple(_move(row, by_id.get(str(row.item))) for row in moved)
    return replace(report, moved_items=items, moved_cues=tuple(_cues(means, by_id)))


def _move(row: Any, outcome: Outcome | None) -> ItemMove:
    task = task_names(row.question, row.answers)
    return ItemMove(row.item, row.judge, *task, row.before, row.after, example(outcome) if outcome else None)


def _cues(means: pd.DataFrame, outcomes: Mapping[str, Outcome]) -> Iterator[CueMove]:
    """Ranked by mean change times the root of the item count, so that one item's noise does not lead."""
    found = [
        (item, " ".join(cue.text.lower().split()), cue.category)
        for item, outcome in outcomes.items()
        for cues in outcome.cues.values()
        for cue in cues
    ]
    held = pd.DataFrame(found, columns=["item", "cue", "category"], dtype=str).drop_duplicates()
    rows = means.astype({"item": str}).merge(held, on="item")
    cues = rows.groupby([*_TASK, "cue", "category"])["change"].agg(["mean", "size"]).reset_index()
    top = _largest(cues, cues["mean"] * cues["size"] ** 0.5, "cue")
    for question, answers, cue, category, change, items in top.itertuples(index=False):
        yield CueMove(cue, category, *task_names(question, answers), items, change)


def _largest(rows: pd.DataFrame, weights: pd.Series[float], each: str) -> pd.DataFrame:
    """The weightiest row of `each` item or cue."""
    order = weights.abs()[weights.abs() > ROUNDING].sort_values(ascending=False, kind="stable").index
    return rows.loc[order].drop_duplicates(each).head(MOST_MOVES)
