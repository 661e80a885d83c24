"""Gathers a study's results into its report."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ablate.reporting.answer import with_answer
from ablate.reporting.cautions import cautions
from ablate.reporting.funnel import examples, funnel
from ablate.reporting.methods import signature
from ablate.reporting.model import ModelUse, Report, arm_rank
from ablate.reporting.moves import with_moves
from ablate.reviewing.results import Ratings
from ablate.rewriting.outcome import Outcome
from ablate.run_info import ModelInfo, RunInfo
from ablate.stats import compare
from ablate.stats.pairing import Scores
from ablate.stats.results import Margins


def build_report(
    scores: Scores | None,
    margins: Margins | None = None,
    by: Sequence[str] = (),
    outcomes: Sequence[Outcome] = (),
    info: RunInfo | None = None,
    notes: Iterable[str] = (),
    review: Ratings | None = None,
) -> Report:
    """`judge` has no outcomes, `rewrite` no scores, and `compare` only scores. `notes` head the cautions."""
    arms = {arm: [o for o in outcomes if o.arm == arm] for arm in dict.fromkeys(o.arm for o in outcomes)}
    report = Report(
        score=scores.trials.score if scores else None,
        funnel=tuple(funnel(arm, own) for arm, own in arms.items()),
        examples=examples(arms[min(arms, key=arm_rank)]) if arms else (),
        reading=_reading(scores) if scores and info else {},
        review=review,
    )
    if info:
        report = _with_run(report, info)
    if scores:
        report = with_moves(_compared(report, scores, margins or Margins(), by), scores, outcomes)
    found = (*notes, *cautions(report, scores), *(scores.trials.notes if scores else ()))
    return with_answer(replace(report, cautions=found, signature=signature(report)))


def _compared(report: Report, scores: Scores, margins: Margins, by: Sequence[str]) -> Report:
    return replace(
        report,
        splits=tuple(compare.splits(scores.trials, margins, by)),  # first, since it may refuse a column
        effects=compare.effects(scores, margins),
        position_bias=tuple(compare.position_bias(scores)),
        unscored=tuple(compare.unscored(scores)),
        margin=margins.absolute,
        relative_margin=margins.relative,
        family=compare.FAMILY + compare.SPLIT_FAMILIES * bool(by),
    )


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


def _reading(scores: Scores) -> dict[str, tuple[str, ...]]:
    rows = scores.trials.rows[["judge"]].assign(method=scores.trials.columns.text("method"))
    methods = rows[rows["method"] != ""].drop_duplicates().astype(str).groupby("judge", sort=False)
    return {str(judge): tuple(own) for judge, own in methods["method"]}
