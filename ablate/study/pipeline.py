"""The pipeline: items -> flag cues -> rewrite <-> check -> judge every arm -> compare -> report."""

from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial

import pandas as pd

from ablate.items.item import Item
from ablate.items.names import column_key, unify_spellings
from ablate.judging.trials import TRIAL_COLUMNS, Version
from ablate.reporting.build import build_report
from ablate.reporting.model import Report
from ablate.reviewing.decisions import apply_ratings
from ablate.reviewing.entries import confirms_need
from ablate.reviewing.ratings import read_ratings
from ablate.rewriting.items import rewrite_items
from ablate.rewriting.outcome import Outcome
from ablate.rewriting.whole_items import check_whole
from ablate.stats.pairing import Scores
from ablate.study.guards import guard_answers, verify_answers
from ablate.study.output import StudyOutput
from ablate.study.setup import Setup


def run_study(setup: Setup) -> Report:
    """With no arms this only judges, and with no judges it only rewrites."""
    study, items = setup.study, setup.item_set.items
    output = StudyOutput(study.out, setup) if study.out else None
    with output.claimed() if output else nullcontext():
        outcomes = rewrite_arms(setup)
        ratings = read_ratings(outcomes, study.ratings, items) if study.ratings and setup.arms else None
        if ratings:
            outcomes = apply_ratings(outcomes, ratings, partial(_verify_corrections, setup))
            outcomes = check_answers(setup, outcomes)
        if output and outcomes:
            output.save_rewrites(outcomes)

        trials = scores = None
        complete = all(outcome.status != "error" for outcome in outcomes)
        if setup.judges:
            setup.pool.unload()
            trials = judge_arms(setup, outcomes)
            complete = complete and not trials["problem"].eq("error").any()
            scores = Scores.read(trials)

        info, notes = setup.info(complete=complete), setup.item_set.notes
        report = build_report(scores, study.margins, [*setup.splits], outcomes, info, notes, ratings)
        return output.save_results(report, outcomes, trials, info) if output else report


def rewrite_arms(setup: Setup) -> list[Outcome]:
    items, fields = setup.item_set.items, setup.item_set.ablated_fields
    arms = (rewrite_items(items, fields, setup.protected, arm, setup.progress) for arm in setup.arms)
    return check_answers(setup, [outcome for outcomes in arms for outcome in outcomes])


def check_answers(setup: Setup, outcomes: Sequence[Outcome]) -> list[Outcome]:
    return verify_answers(guard_answers(setup.item_set.items, outcomes), setup.plan, setup.gold_verifier)


def versions_to_judge(setup: Setup, outcomes: Sequence[Outcome]) -> list[Version]:
    """Every original, so that survivors can be compared with the rest, and each rewrite that was kept."""
    items = {item.id: item for item in setup.item_set.items}
    return [
        *(Version(item, "original", item.texts) for item in items.values()),
        *(
            Version(items[o.id], o.arm, o.rewrite, o.status == "cue_only", o.label)
            for o in outcomes
            if o.kept and o.rewrite
        ),
    ]


def judge_arms(setup: Setup, outcomes: Sequence[Outcome]) -> pd.DataFrame:
    versions, items = versions_to_judge(setup, outcomes), setup.item_set.items
    frames = (pd.DataFrame(judge.trials(versions), columns=TRIAL_COLUMNS) for judge in setup.judges)
    trials = pd.concat(frames, ignore_index=True)
    trials = trials.astype({"answers": "Int64", "score": float, "decisive": float})
    trials["scoring"] = setup.study.score if setup.plan.kind == "choice" else None
    unsplit = [column for column in items[0].columns if column not in setup.splits.values()]
    subtype = {column_key(column): column for column in unsplit if column_key(column) == "subtype"}
    per_item = {
        f"status_{arm.name}": {o.id: trial_status(o) for o in outcomes if o.arm == arm.name}
        for arm in setup.arms
    } | {name: _classes_by_item(items, column) for name, column in (subtype | setup.splits).items()}
    return trials.assign(**{name: trials["item"].map(values) for name, values in per_item.items()})


def trial_status(outcome: Outcome) -> str:
    return "needs_cue_confirmed" if confirms_need(outcome.reasons) else outcome.status


def _classes_by_item(items: Sequence[Item], column: str) -> dict[str, str]:
    values = unify_spellings([item.columns[column].strip() for item in items])
    return {item.id: value for item, value in zip(items, values, strict=True)}


def _verify_corrections(setup: Setup, outcomes: Sequence[Outcome]) -> list[Outcome]:
    checkers = {arm.name: arm.checker for arm in setup.arms}
    return [check_whole([o], checkers[o.arm], setup.protected, exact_only=False)[0] for o in outcomes]
