"""`compare --run`: joins the scores from a user's own harness to the run that wrote the files it scored."""

import hashlib
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from ablate.errors import InputError
from ablate.items.columns import Columns
from ablate.items.item import Item
from ablate.items.names import column_key, listed
from ablate.items.table import Source
from ablate.judging.harness_logs import Log, read_log
from ablate.judging.harness_match import match_items
from ablate.judging.labelled import class_of
from ablate.judging.plan import MOST_OPTIONS
from ablate.reporting.build import build_report
from ablate.reporting.model import Report
from ablate.rewriting.outcome import Outcome
from ablate.run_info import ModelInfo
from ablate.stats.pairing import Scores
from ablate.stats.results import ABLATED, ORIGINAL
from ablate.study.pipeline import trial_status
from ablate.study.run_folder import RunFolder
from ablate.study.settings import CompareSettings
from ablate.study.setup import split_name


def compare_run(
    run: RunFolder,
    sources: Mapping[str, Source],
    metric: str | None,
    settings: CompareSettings,
    out: RunFolder | None,
) -> Report:
    """`sources` has the results for the arms `original` and `ablated`."""
    info, earlier, items = run.info(), run.report(), run.items()
    outcomes = [outcome for outcome in run.outcomes() if outcome.arm == ABLATED]
    exported = {o.id: o.rewrite or {} for o in outcomes if o.status == "ablated"}
    if not exported:
        raise InputError(f"{run.path} holds no ablated items. Give --run the folder that `rewrite` wrote.")
    logs = _read_logs(sources, metric, Columns.parse(info.settings.get("columns", {}), ""), items[0])
    originals = {item.id: item.texts for item in items}
    matched = {
        ORIGINAL: match_items(logs[ORIGINAL], ORIGINAL, originals, exported, list(exported)),
        ABLATED: match_items(logs[ABLATED], ABLATED, exported, originals, list(exported)),
    }
    judge = logs[ORIGINAL].model or logs[ABLATED].model or "the model"
    trials = pd.DataFrame(_trials(logs, matched, outcomes)).astype({"score": float}).assign(judge=judge)
    trials = trials.merge(_facts(items, outcomes, settings), on="item", how="left")
    scores = Scores.read(trials)

    is_accuracy = not items[0].is_pair and (items[0].label is not None or scores.trials.right_or_wrong)
    digest = hashlib.sha256(trials[["item", "arm", "score"]].to_csv().encode()).hexdigest()
    used = (replace(m, roles=tuple(role for role in m.roles if role != "judge")) for m in info.models)
    kept = {key: value for key, value in info.settings.items() if key not in ("judges", "repeats")}
    scoring = {"harness": logs[ABLATED].harness, "metric": logs[ABLATED].metric}
    info = replace(
        info,
        command="compare",
        task="label" if is_accuracy else None,
        settings=kept | settings.model_dump(mode="json") | scoring,
        hashes={**info.hashes, "results": digest},
        questions={},
        models=(*(model for model in used if model.roles), ModelInfo(judge, ("judge",), None)),
    )
    by, notes = [*map(split_name, settings.by)], _cautions(logs, outcomes, matched[ORIGINAL])
    report = build_report(scores, settings.margins, by, outcomes, info, notes, earlier.review)
    if out:
        with out.locked():
            out.claim(info, (), [])
            out.write_outcomes(outcomes)
            out.write_results(items, outcomes, trials, report)
            out.write_info(info)
    return report


def _read_logs(
    sources: Mapping[str, Source], metric: str | None, columns: Columns, item: Item
) -> dict[str, Log]:
    texts = [*item.texts, *filter(None, (columns.control, columns.experimental))]
    logs = {arm: read_log(source, metric, columns.id or "id", texts) for arm, source in sources.items()}
    paths = [os.path.realpath(source) for source in sources.values() if isinstance(source, str | os.PathLike)]
    one, other = logs.values()
    if len(set(paths)) < len(paths):
        raise InputError(
            f"--original and --ablated are the same file, {one.name}. Give each its own results."
        )
    for part in ("model", "metric"):
        if len(values := {getattr(log, part) for log in logs.values()} - {None}) > 1:
            raise InputError(
                f"{one.name} and {other.name} differ in the {part} ({listed(sorted(values))}). "
                "Score both files in the same way."
            )
    return logs


def _trials(
    logs: Mapping[str, Log], matched: Mapping[str, Sequence[str]], outcomes: Sequence[Outcome]
) -> Iterator[dict[str, Any]]:
    for arm, log in logs.items():
        for item, result in zip(matched[arm], log.results, strict=True):
            trial = {"item": item, "arm": arm, "repeat": result.repeat, "score": result.score}
            yield trial | {"problem": "no score" if result.score is None else None}
    # A row with no score is how an item that was never exported gets counted.
    scored = set(matched[ORIGINAL])
    yield from ({"item": o.id, "arm": ABLATED} for o in outcomes if o.id not in scored)


def _facts(items: Sequence[Item], outcomes: Sequence[Outcome], settings: CompareSettings) -> pd.DataFrame:
    """What the run knows of each item."""
    classes = {class_of(item, {}) for item in items if item.label and not (item.choices or item.is_pair)}
    has_classes = 1 < len(classes) <= MOST_OPTIONS and len(classes) < len(items)
    if settings.chance is None and not (has_classes or items[0].choices or items[0].is_pair):
        raise InputError(
            "The run's items have no choices or classes that say what chance is. "
            "Give the score of a guess with --chance, such as 0 for open answers."
        )

    def chance(item: Item) -> float:
        if item.choices:
            return max(item.choices.count(item.label), 1) / len(item.choices)
        return 1 / len(classes) if has_classes else 0.5

    statuses = {outcome.id: trial_status(outcome) for outcome in outcomes}
    facts = pd.DataFrame(
        {
            "item": item.id,
            "cluster": item.cluster,
            "group": item.group,
            "label": class_of(item, {}) if has_classes else None,
            "chance": chance(item) if settings.chance is None else settings.chance,
            f"status_{ABLATED}": statuses[item.id],
        }
        for item in items
    )
    known = {column_key(column): column for column in items[0].columns}
    for name in settings.by:
        if (column := known.get(column_key(name))) is None:
            raise InputError(
                f"The run's items have no column {name!r}. Choose from {listed(known.values())}."
            )
        facts[split_name(name)] = [item.columns[column] for item in items]
    return facts


def _cautions(logs: Mapping[str, Log], outcomes: Sequence[Outcome], scored: Sequence[str]) -> Iterator[str]:
    if not all(log.results[0].texts for log in logs.values()):
        yield "The results hold no texts, so we could not check that the two files are not swapped."
    if cue_only := len({o.id for o in outcomes if o.status == "cue_only"} - set(scored)):
        yield (
            f"Pairs that differed only in cues ({cue_only:,}) have no original score, so the effect after "
            "ablation is overstated. Give --original the results on the whole test set."
        )
