"""Every item, and the heat map's cells, in the compact form that the page's script reads."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ablate.cues.cue import Cue
from ablate.reporting.model import Report
from ablate.reporting.selection import judges, main_arm
from ablate.reporting.word_diff import stretches
from ablate.reporting.wording import short_names, task_name
from ablate.rewriting.outcome import Outcome
from ablate.stats.pairing import Scores, task_names
from ablate.stats.results import ORIGINAL, POOLED
from ablate.stats.trials import read_trials

_TASK = ["question", "answers"]


def page_data(report: Report, outcomes: Sequence[Outcome], trials: pd.DataFrame | None) -> dict[str, Any]:
    arms = list(dict.fromkeys([f.arm for f in report.funnel] + [e.arm for e in report.effects]))
    first = main_arm(arms)
    arms.sort(key=lambda arm: arm != first)
    items: dict[str, dict[str, Any]] = defaultdict(lambda: {"arms": {}})
    for outcome in outcomes:
        items[outcome.id.strip()]["arms"][outcome.arm] = _outcome(outcome)
    data = {"arms": arms, "cells": [], "maps": [], "flips": list({flip.id: None for flip in report.flips})}
    if trials is not None:
        data |= _add_scores(items, report, trials, arms)
    return data | {"items": [{"id": name, **item} for name, item in items.items()]}


def _outcome(outcome: Outcome) -> dict[str, Any]:
    rewrite = {**outcome.original, **(outcome.rewrite or {})}
    return {
        "status": outcome.status,
        "texts": [
            [field, _segments(text, rewrite[field], outcome.cues.get(field, ()))]
            for field, text in outcome.original.items()
        ],
        "checks": [
            [
                check.name,
                None if check.value is None else round(check.value, 3),
                check.threshold,
                check.passed,
                check.skipped,
            ]
            for check in outcome.checks
        ],
        "reasons": outcome.reasons,
        "authors": list(dict.fromkeys(attempt.author for attempt in outcome.attempts if attempt.accepted)),
    }


def _segments(original: str, rewrite: str, cues: Sequence[Cue]) -> list[list[str]]:
    """The diff as [kind, text], cut where a cue begins or ends. A cue's parts add its category."""
    categories = {offset: cue.category for cue in cues for offset in range(cue.start, cue.end)}
    borders = sorted({offset for cue in cues for offset in (cue.start, cue.end)}, reverse=True)
    segments, position = [], 0
    for kind, text in stretches(original, rewrite) if rewrite != original else [("kept", original)]:
        if kind == "added":
            segments.append([kind, text])
            continue
        cuts = [position]
        position += len(text)
        while borders and borders[-1] < position:
            cuts.append(borders.pop())
        for start, end in pairwise(dict.fromkeys([*cuts, position])):
            segments.append(
                [kind, original[start:end], *([categories[start]] if start in categories else [])]
            )
    return segments


def _add_scores(
    items: dict[str, dict[str, Any]], report: Report, trials: pd.DataFrame, arms: Sequence[str]
) -> dict[str, Any]:
    """An item's `scores` have, for each arm, one entry for each of the `cells`: a task and a judge."""
    read = read_trials(trials, report.score)
    scores, names = Scores(read), short_names(judges(report.effects))
    units = scores.of(ORIGINAL)
    cells = units.groupby([*_TASK, "judge"])
    ids, codes, cell = units["item"].cat.categories, units["item"].cat.codes, cells.ngroup()
    for arm in dict.fromkeys([ORIGINAL, *arms]):
        grid = np.full((len(ids), cells.ngroups), np.nan)
        grid[codes, cell] = scores.of(arm)["score"].round(3)
        for name, row in zip(ids, np.where(np.isnan(grid), np.array(None), grid).tolist(), strict=True):
            items[name].setdefault("scores", {})[arm] = row

    facts = read.rows[["item", "group"]].assign(
        subtype=read.columns.text("subtype"), label=read.columns.text("label")
    )
    facts = facts.drop_duplicates("item").astype(str).set_index("item").replace({"group": {POOLED: ""}})
    for name, own in facts.to_dict("index").items():
        items[str(name)] |= {str(fact): value for fact, value in own.items() if value}
    return {
        "cells": [
            [task_name(*task_names(question, answers)), names.get(judge, judge)]
            for question, answers, judge in cells.size().index
        ],
        "maps": [heat for arm in arms for heat in _heat_maps(scores.paired(arm), arm, facts, names)],
    }


def _heat_maps(
    units: pd.DataFrame, arm: str, facts: pd.DataFrame, names: dict[str, str]
) -> list[dict[str, Any]]:
    """For each task, the mean scores of each judge on each subtype, on the items that have both."""
    units = units.dropna(subset=["before", "after"])
    kinds = facts.reindex(units["item"].cat.categories).iloc[units["item"].cat.codes]
    units = units.assign(group=kinds["group"].to_numpy(), subtype=kinds["subtype"].to_numpy())
    maps = []
    for (question, answers), own in units.groupby(_TASK):
        means = own.groupby(["group", "subtype", "judge"]).agg(
            n=("before", "size"),
            before=("before", "mean"),
            after=("after", "mean"),
            chance=("chance", "mean"),
        )
        cells = means.round(3).reset_index().astype({"judge": str}).replace({"judge": names})
        title = task_name(*task_names(question, answers))
        judged = [names.get(judge, judge) for judge in own["judge"].unique()]
        maps.append({"arm": arm, "task": title, "judges": judged, "cells": cells.to_dict("records")})
    return maps
