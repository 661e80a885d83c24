"""Small scripted studies with a known truth, in the shape that the pipeline gives the report."""

import random
from dataclasses import dataclass
from itertools import product

import pandas as pd
from rich.console import Console

import ablate
from ablate.checks.result import CheckResult
from ablate.cues.cue import Cue
from ablate.reporting.build import build_report
from ablate.reporting.model import Report
from ablate.reporting.terminal import render
from ablate.rewriting.outcome import Attempt, Outcome
from ablate.run_info import ModelInfo, RunInfo
from ablate.stats.pairing import Scores

ILLUSIONS = ("emotional", "oddball", "filled", "familiarity", "order")
CUES = ("slowly", "suddenly", "briefly", "again")
HOSTILE = "[red]\x1b[2J:smile: </script><img src=x> [a](b) *c* | $\\input{d}_%#&^~ é中😀"


@dataclass
class Study:
    report: Report
    outcomes: list
    trials: pd.DataFrame


def outcome(index, status, arm="ablated", name="Mara"):
    cue = CUES[index % len(CUES)]
    control, rewritten = f"{name} opened locker{index}.", f"{name} opened locker{index} and gasped."
    original = {"control": control, "experimental": rewritten.replace(" opened", f" {cue} opened")}
    if status == "no_cues":
        return Outcome(f"p{index}", arm, status, original | {"experimental": rewritten})
    start = len(name) + 1
    failed = status == "rejected"
    rewritten = {"cue_only": control, "rejected": f"{name} gasped."}.get(status, rewritten)
    reasons = {"rejected": ('lost "locker"',), "error": ("HTTP 500",)}.get(status, ())
    return Outcome(
        f"p{index}",
        arm,
        status,
        original,
        None if status == "error" else original | {"experimental": rewritten},
        {"experimental": (Cue(start, start + len(cue), cue, "temporal.speed"),)},
        (Attempt("experimental", original["experimental"], rewritten, "rules", not reasons, reasons),),
        ()
        if status == "error"
        else (CheckResult("content", 0.4 if failed else 1.0, 0.8, not failed, "".join(reasons)),),
        reasons,
    )


def study(
    score,
    *,
    items=100,
    cluster_size=1,
    judges=("hf:owner/judge",),
    groups=(None,),
    questions=("Which is longer?",),
    answers=(2,),
    arms=("ablated",),
    status=lambda index: "ablated",
    noise=0.02,
    name="Mara",
    task="choice",
    calls=10,
    scoring="probability",
    precision="fp32",
):
    """`score(trial)` gives a trial's true score, or None for an error."""
    rng = random.Random(0)
    outcomes = [outcome(index, status(index), arm, name) for arm in arms for index in range(items)]
    rows = []
    for index, judge, question, formats in product(range(items), judges, questions, answers):
        fate, cluster = status(index), index // cluster_size
        for arm in ("original", *(arms if fate in ("ablated", "cue_only") else ())):
            for order in ("first", "second") if task == "choice" else (None,):
                row = {
                    **{"index": index, "item": f"p{index}", "cluster": f"t{cluster}", "judge": judge},
                    **{"group": groups[cluster % len(groups)], "subtype": f"kind {index % 2}"},
                    **{
                        "question": question,
                        "answers": formats if order else None,
                        "arm": arm,
                        "order": order,
                    },
                    **{
                        "label": ("yes", "no")[index % 2] if task == "label" else None,
                        "method": "probabilities",
                    },
                    **{f"status_{arm}": fate for arm in arms},
                }
                true = score(row)
                row["problem"] = "error" if true is None else None
                row["score"] = None if true is None else min(max(true + rng.gauss(0, noise), 0), 1)
                rows.append(row | ({"score": 0.5} if fate == "cue_only" and arm != "original" else {}))
    trials = pd.DataFrame(rows).assign(chance=0.5, scoring=scoring)
    info = run_info(items, judges, questions, task, calls, trials["problem"].isna().all(), precision)
    report = build_report(Scores.read(trials), outcomes=outcomes, info=info)
    return Study(report, outcomes, trials)


def run_info(items, judges=(), questions=(), task=None, calls=10, complete=True, precision="fp32"):
    models = [ModelInfo("hf:owner/writer", ("rewriter",), {}, calls, 10 - calls)]
    models += [ModelInfo(judge, ("judge",), {"precision": precision}, calls, 10 - calls) for judge in judges]
    hashes = dict.fromkeys(("input", "prompts", "lexicon", "checks", "models"), "0123456789abcdef")
    settings = {"rounds": 3, "checks": "default", "repeats": 1}
    wordings = {question: question for question in questions}
    return RunInfo(
        "0.1.0", "run", "pairs.csv", items, task, settings, hashes, wordings, tuple(models), bool(complete)
    )


def by_arm(before, after, **others):
    return lambda trial: {"original": before, "ablated": after, **others}[trial["arm"]]


def printed(report, width=80, **options):
    console = Console(width=width, color_system=None)
    with console.capture() as capture:
        console.print(render(report, **options))
    return capture.get()


def prose(report, **options):
    return " ".join(printed(report, **options).split())


def headline(frame, **options):
    return ablate.compare(frame, chance=0.5, **options).headline
