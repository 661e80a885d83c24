"""Gathers a study's results into its report."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ablate.reporting.answer import with_answer
from ablate.reporting.cautions import cautions
from ablate.reporting.funnel import examples, funnel
from ablate.reporting.methods import signature
from ablate.reporting.model import ModelUse, Report, arm_rank
from ablate.reporting.moves import Moves
from ablate.rewriting.outcome import Outcome
from ablate.run_info import ModelInfo, RunInfo
from ablate.stats.pairing import Scores
from ablate.stats.results import ORIGINAL, Comparison


def build_report(
    comparison: Comparison | None,
    *,
    scores: Scores | None = None,
    outcomes: Sequence[Outcome] = (),
    info: RunInfo | None = None,
) -> Report:
    """`judge` has no outcomes, `rewrite` no comparison or scores, and `compare` no outcomes or info."""
    arms = {arm: [o for o in outcomes if o.arm == arm] for arm in dict.fromkeys(o.arm for o in outcomes)}
    figures: dict[str, Any] = dict(vars(comparison)) if comparison else {"score": None}
    notes = figures.pop("notes", ())  # the rest of a comparison's fields are also the report's
    report = Report(
        **figures,
        funnel=tuple(funnel(arm, own) for arm, own in arms.items()),
        examples=examples(arms[min(arms, key=arm_rank)]) if arms else (),
    )
    if info:
        report = _with_run(report, info)
    if scores:
        report = _with_scores(report, scores, outcomes)
    report = replace(report, cautions=cautions(report, scores) + notes)
    return with_answer(replace(report, signature=signature(report)))


def _with_run(report: Report, info: RunInfo) -> Report:
    checked = any("check" in model.roles for model in info.models)  # older runs record no readers
    return replace(
        report,
        funnel=tuple(replace(f, readers=None) if checked and not f.readers else f for f in report.funnel),
        run=replace(info, models=tuple(ModelInfo(m.name, m.roles, m.identity) for m in info.models)),
        spending=tuple(
            ModelUse(m.name, m.calls, m.cached, m.input_tokens, m.output_tokens, m.cost, m.notes)
            for m in info.models
        ),
    )


def _with_scores(report: Report, scores: Scores, outcomes: Sequence[Outcome]) -> Report:
    if report.run:
        rows = scores.trials.rows[["judge"]].assign(method=scores.trials.columns.text("method"))
        methods = rows[rows["method"] != ""].drop_duplicates().astype(str).groupby("judge", sort=False)
        report = replace(report, reading={str(judge): tuple(own) for judge, own in methods["method"]})
    arm = report.main_arm
    if arm in ("", ORIGINAL):
        return report
    moves = Moves(scores, arm, {outcome.id.strip(): outcome for outcome in outcomes if outcome.arm == arm})
    right_or_wrong = report.run is not None and report.run.task in ("label", "likelihood")
    flips = moves.flips() if right_or_wrong else ()
    return replace(report, moved_items=moves.items(), moved_cues=moves.cues(), flips=flips)
