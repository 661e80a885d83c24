"""What limits trust in this run's results. A caution appears only where it applies."""

from collections import Counter
from collections.abc import Iterator

from ablate.reporting.finding import Finding
from ablate.reporting.model import Report, overall, parts
from ablate.reporting.numerals import counted, percent, tally
from ablate.reporting.placebo_claims import as_stated
from ablate.reporting.wording import joined, judge_names, shortened, task_name, verdict_name
from ablate.stats.pairing import Scores
from ablate.stats.results import LOSSES, ORIGINAL, PLACEBO, PositionBias
from ablate.stats.verdicts import differs

FEW_CLUSTERS = 20
FEW_CLUSTERS_IN_GROUP = 10
LARGE_POSITION_GAP = 0.2
MANY_DROPPED = 0.2
UNEVEN_UNSCORED = 0.02
"""A gap between two arms' shares of unscored answers. It must also be a third of the larger share."""
NEAR_TIE = 0.01
"""About as far as bf16 or int8 moves a pair's mean probability."""
MANY_NEAR_TIES = 0.25


def cautions(report: Report, scores: Scores | None) -> tuple[str, ...]:
    """The gravest first."""
    kinds = (_errors, _unscored, _survivors, _losses, _placebo, _position_bias, _few_clusters, _labels)
    return (*(caution for kind in kinds for caution in kind(report)), *_rounding(report, scores))


def _errors(report: Report) -> Iterator[str]:
    for funnel in report.funnel:
        if funnel.errors:
            yield (
                f"Rewriting failed for {counted(funnel.errors, 'item')} in the {funnel.arm} arm "
                f"({shortened(funnel.first_error or 'error', 150)}). Run the same command again to retry."
            )
    if failed := sum(row.problems.get("error", 0) for row in report.unscored):
        retry = " Run the same command again to retry." if report.run else ""
        yield f"{counted(failed, 'request')} to a judge failed: missing data, not a lost effect.{retry}"


def _unscored(report: Report) -> Iterator[str]:
    if not report.unscored:
        if incomplete := max((effect.incomplete for effect in overall(report.effects)), default=0):
            yield f"Left out for lack of a score in one arm or order: {counted(incomplete, 'item')}."
        return
    problems: Counter[str] = Counter()
    arms: Counter[str] = Counter()
    for row in report.unscored:
        problems.update(row.problems)
        arms[row.arm] += row.unscored
    caution = (
        f"Unscored answers: {arms.total():,} ({tally(problems)}; by arm, {tally(arms)}). "
        "An item that lacks a score is left out of that judge's comparison."
    )
    rates = {(row.judge, row.arm): row.unscored / row.trials for row in report.unscored}
    contrasts = [
        (judge, arm, rates.get((judge, arm), 0.0), rates.get((judge, ORIGINAL), 0.0))
        for judge in dict.fromkeys(row.judge for row in report.unscored)
        for arm in dict.fromkeys(e.arm for e in report.effects if e.n or e.incomplete)
    ]
    uneven = [c for c in contrasts if abs(c[2] - c[3]) >= max(UNEVEN_UNSCORED, max(c[2:]) / 3)]
    if uneven:
        judge, arm, rate, original = max(uneven, key=lambda contrast: abs(contrast[2] - contrast[3]))
        caution += (
            f" The arms differ, which can bias the change: {_judge_name(report, judge)} left "
            f"{percent(rate)} unscored in the {arm} arm and {percent(original)} in the original."
        )
    yield caution


def _survivors(report: Report) -> Iterator[str]:
    rows = [(e, e.survival) for e in report.pooled if e.survival and e.n and e.dropped]
    unlike = [(e, survival) for e, survival in rows if differs(survival.difference)]
    many = [(e, survival) for e, survival in rows if e.dropped > MANY_DROPPED * e.eligible]
    if not (unlike or many):
        return
    effect, survival = (unlike or many)[0]
    finding = Finding(report, effect)
    dropped = f"{effect.dropped:,} of {counted(effect.eligible, 'item')} with cues"
    caution = f"Many items were dropped ({dropped}), and the verdict may not hold for them."
    if unlike:
        kept, rest = map(finding.numbers.estimate, (survival.kept, survival.dropped))
        caution = (
            f"The survivors are unlike the rest: the kept items' originals scored {kept}, and those of the "
            f"dropped ({dropped}) {rest}."
        )
    if differs(effect.before) and survival.if_kept.estimate is not None and not finding.below_chance:
        caution += f" Had the items left out {finding.either_case}."
    if len(report.pooled) > 1:
        caution = f"{caution[:-1]} ({shortened(task_name(effect.question, effect.answers), 60)})."
    if report.run and report.run.settings.get("rewriter") == "rules":
        caution += " An LLM as --rewriter can rewrite what the rules can't."
    yield caution


def _losses(report: Report) -> Iterator[str]:
    lost = [e for e in as_stated(report).effects if verdict_name(e) in LOSSES and e.arm != PLACEBO]
    matched = {(e.question, e.answers, e.arm) for e in overall(lost) if e.not_specific}
    lost = [e for e in lost if e.specificity == "specific" or (e.question, e.answers, e.arm) not in matched]
    if all(e.not_specific or report.is_below_chance(e) for e in lost):
        return
    caution = (
        f"Where the effect shrank, the cues may have carried the {_carried(report)} itself, rather than "
        "given it away."
    )
    if report.run and all(effect.arm != PLACEBO for effect in report.effects):
        caution += " Add --placebo to learn whether any rewording would do the same."
    yield caution


def _placebo(report: Report) -> Iterator[str]:
    if any(effect.arm == PLACEBO and not effect.n for effect in overall(report.effects)):
        yield "The placebo arm has no item to compare, so no fall can be shown to be specific to cues."


def _position_bias(report: Report) -> Iterator[str]:
    def size(bias: PositionBias) -> float:
        return abs(bias.gap.estimate or 0)

    def is_shown(bias: PositionBias) -> bool:
        return size(bias) == 1 or (bias.gap.low or 0) * (bias.gap.high or 0) > 0

    ranked = sorted(report.position_bias, key=size)
    worst = {bias.judge: bias for bias in ranked if size(bias) >= LARGE_POSITION_GAP and is_shown(bias)}
    blind = {b.judge: b for b in worst.values() if round(100 * size(b)) == 100}
    for first in (True, False):
        names = [_judge_name(report, judge) for judge, b in blind.items() if (b.first > b.second) == first]
        if names:
            partly = any(b.judge in blind and round(100 * size(b)) < 100 for b in report.position_bias)
            where = " in some arms or questions" if partly else ""
            yield (
                f"Position bias: {joined(names, 3)} always answered {'A' if first else 'B'}{where}, "
                "whatever the passages said: a gap of 100 points. Such choices measure nothing, and any "
                "effect comes only from how the probabilities differ between the two orders."
            )
    favours = [
        f"{_judge_name(report, bias.judge)} favours the {'first' if bias.first > bias.second else 'second'} "
        f"passage by up to {100 * size(bias):.0f} points"
        for bias in sorted(worst.values(), key=size, reverse=True)
        if bias.judge not in blind
    ]
    if favours:
        yield (
            f"Position bias, in choices: {joined(favours, 4)}. Both orders are averaged, so this favours "
            "neither side, but it can shrink an effect."
        )


def _few_clusters(report: Report) -> Iterator[str]:
    whole = [effect for effect in report.pooled if effect.n]
    groups = [effect for effect in parts(report.in_main_arm, "group") if effect.n]
    unit = "cluster" if any(effect.clusters < effect.n for effect in whole) else "item"
    risk = "Intervals are wide, and may miss what only a few of them show."
    if whole and (least := min(effect.clusters for effect in whole)) < FEW_CLUSTERS:
        yield f"Few {unit}s: the effect rests on {counted(least, unit)}. {risk}"
    elif groups and (least := min(effect.clusters for effect in groups)) < FEW_CLUSTERS_IN_GROUP:
        yield f"Few {unit}s: a group has as few as {counted(least, unit)}. {risk}"


def _labels(report: Report) -> Iterator[str]:
    run, funnel = report.run, report.main_funnel
    marks = run.gold_marks if run else None
    if run and funnel and funnel.kept and (marks or _carried(report) == "label"):
        yield f"{run.gold_check_in_words()} `cue-ablate review` asks people whether the labels still hold."
    if marks and marks.standing != "ignored" and marks.verifier in report.judges:
        yield (
            f"{_judge_name(report, marks.verifier)} is both a judge and the verifier. It may have left out "
            "the very items that it would get wrong, which would hide a fall. Name another --verifier."
        )
    if any(effect.lacks_classes and effect.n for effect in report.effects):
        yield "Some rows lack a gold class, so their scores are not tested against chance."


def _rounding(report: Report, scores: Scores | None) -> Iterator[str]:
    if not (report.run and scores and report.score == "preference"):
        return
    rows = scores.trials.rows
    for model in report.run.models:
        if (precision := (model.identity or {}).get("precision")) not in ("bf16", "int8"):
            continue
        own = rows[(rows["arm"] == ORIGINAL) & (rows["judge"] == model.name)]
        means = own.groupby(["item", "question", "answers"], observed=True)["score"].mean()
        if (share := ((means - 0.5).abs() < NEAR_TIE).mean()) > MANY_NEAR_TIES:
            yield (
                f"Near ties: {_judge_name(report, model.name)} is within {NEAR_TIE} of 0.5 on "
                f"{percent(share)} of the pairs, so rounding in {precision} can flip its preferences and "
                'shrink the effect. Set precision = "fp32" for this judge in a study file.'
            )


def _carried(report: Report) -> str:
    if any(report.is_accuracy(effect) for effect in report.effects):
        return "label"
    return "manipulation" if report.run or report.score else "manipulation or the label"


def _judge_name(report: Report, judge: str) -> str:
    return shortened(judge_names(report).get(judge, "the judge"), 60)
