"""Every item, and the heat map's cells, in the compact form that the page's script reads."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ablate.batching import grouped
from ablate.reporting.meanings import check_title
from ablate.reporting.model import Report, arm_rank
from ablate.reporting.word_diff import stretches
from ablate.reporting.wording import joined, judge_names, short_names, task_name
from ablate.rewriting.outcome import Attempt, Outcome
from ablate.stats.pairing import Scores, task_names
from ablate.stats.results import ORIGINAL, POOLED

_TASK = ["question", "answers"]
type _Mark = tuple[int, int, str, str]


def page_data(report: Report, outcomes: Sequence[Outcome], trials: pd.DataFrame | None) -> dict[str, Any]:
    arms = sorted(
        dict.fromkeys(row.arm for rows in (report.funnel, report.effects) for row in rows), key=arm_rank
    )
    items: dict[str, dict[str, Any]] = defaultdict(lambda: {"arms": {}})
    authors = _author_names(outcomes)
    for outcome in outcomes:
        items[outcome.id.strip()]["arms"][outcome.arm] = _outcome(outcome, authors)
    data: dict[str, Any] = {"arms": arms, "cells": [], "maps": []}
    data["flips"] = list(dict.fromkeys(flip.id for flip in report.flips))
    data["titles"] = {check.name: check_title(check.name) for o in outcomes for check in o.checks}
    if trials is not None:
        data |= _add_scores(items, report, trials, arms)
    return data | {"items": [{"id": name, **item} for name, item in items.items()]}


def _outcome(outcome: Outcome, names: Mapping[str, str]) -> dict[str, Any]:
    return {
        "status": outcome.status,
        "texts": [_text(outcome, field, names) for field in outcome.original],
        "checks": [
            [check.name, check.value and round(check.value, 3), check.threshold, check.passed, check.skipped]
            for check in outcome.checks
        ],
        "reasons": [reason for text in outcome.reasons for reason in _reasons(outcome, text, names)],
    }


def _text(outcome: Outcome, field: str, names: Mapping[str, str]) -> dict[str, Any]:
    """Each version has its text, and marks on it as [start, end, kind, title], counted in code points."""
    original = outcome.original[field]
    rewrite = (outcome.rewrite or {}).get(field, original)
    old: list[_Mark] = [(cue.start, cue.end, "cue", cue.category) for cue in outcome.cues.get(field, ())]
    if rewrite == original:
        return {"field": field, "original": [original, old]}
    new: list[_Mark] = [
        (end, end, "author", names[attempt.author])
        for end, attempt in shown_attempts(outcome, field)
        if attempt.rewrite != attempt.original
    ]
    pieces = stretches(original, rewrite)
    for marks, own in ((old, "removed"), (new, "added")):
        end = 0
        for kind, text in pieces:
            end += len(text) if kind in ("kept", own) else 0
            if kind == own:
                marks.append((end - len(text.lstrip() or text), end, kind, ""))
    return {"field": field, "original": [original, old], "rewrite": [rewrite, new]}


def shown_attempts(outcome: Outcome, field: str) -> Iterator[tuple[int, Attempt]]:
    """Each with where it ends in the field's rewrite. A rejected item shows attempts that were refused."""
    rewrite = (outcome.rewrite or {}).get(field)
    own = [a for a in reversed(outcome.attempts) if a.field == field and (a.accepted or a.rewrite)]
    if rewrite is None or not own:
        return
    own.sort(key=lambda attempt: not attempt.accepted)
    # The longest first, since a rater's correction of the whole field replaces its sentences.
    sentences = sorted({attempt.original for attempt in own}, key=len, reverse=True)
    shift = 0
    for match in re.finditer("|".join(map(re.escape, sentences)), outcome.original[field]):
        start = match.start() + shift
        if shown := next(
            (a for a in own if a.original == match[0] and rewrite.startswith(a.rewrite, start)), None
        ):
            shift += len(shown.rewrite) - len(shown.original)
            yield start + len(shown.rewrite), shown


def _reasons(outcome: Outcome, reason: str, names: Mapping[str, str]) -> list[dict[str, str]]:
    """One for the last try at each sentence that failed for it, however many fields hold that sentence."""
    solved = {(a.field, a.original) for a in outcome.attempts if a.accepted}
    blamed = {(a.field, a.original): a for a in outcome.attempts if reason in a.reasons}
    unsolved = (attempt for sentence, attempt in blamed.items() if sentence not in solved)
    fields = grouped(((a.rewrite or a.original, names[a.author]), a.field) for a in unsolved)
    return [
        {"reason": reason, "sentence": sentence, "author": author, "fields": joined(own)}
        for (sentence, author), own in fields.items()
    ] or [{"reason": reason}]


def _author_names(outcomes: Sequence[Outcome]) -> dict[str, str]:
    authors = {a.author: a.author.split(" + ") for outcome in outcomes for a in outcome.attempts}
    names = short_names(part for parts in authors.values() for part in parts)
    return {author: " + ".join(names[part] for part in parts) for author, parts in authors.items()}


def _add_scores(
    items: dict[str, dict[str, Any]], report: Report, trials: pd.DataFrame, arms: Sequence[str]
) -> dict[str, Any]:
    """An item's `scores` have, for each arm, one entry for each of the `cells`: a task and a judge."""
    scores, names = Scores.read(trials, report.score), judge_names(report)
    read, units = scores.trials, scores.of(ORIGINAL)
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
        groups = own.groupby(["group", "subtype", "judge"])
        means = groups.size().to_frame("n").join(groups[["before", "after", "chance"]].mean())
        cells = means.round(3).reset_index().astype({"judge": str}).replace({"judge": names})
        title = task_name(*task_names(question, answers))
        judged = [names.get(judge, judge) for judge in own["judge"].unique()]
        maps.append({"arm": arm, "task": title, "judges": judged, "cells": cells.to_dict("records")})
    return maps
