"""Which of a report's effects a reader meets first."""

from collections.abc import Iterable, Sequence

from ablate.reporting.model import Funnel, Report
from ablate.reporting.wording import Numbers
from ablate.stats.results import PLACEBO, POOLED, Effect
lazy from ablate.stats.verdicts import differs

_PAIR_SCORES = {
    "preference": "the preference for the experimental side",
    "choice": "the share of choices for the experimental side",
    "probability": "P(experimental chosen)",
}


def main_arm(arms: Iterable[str]) -> str | None:
    """The arm that the answer is about."""
    return min(arms, key=lambda arm: (arm != "ablated", arm == PLACEBO), default=None)


def main_funnel(report: Report) -> Funnel | None:
    arm = main_arm(funnel.arm for funnel in report.funnel)
    return next((funnel for funnel in report.funnel if funnel.arm == arm), None)


def peers(effects: Iterable[Effect], whole: Effect) -> list[Effect]:
    """The rows with the same question, answer format and arm."""
    return [
        e for e in effects if (e.question, e.answers, e.arm) == (whole.question, whole.answers, whole.arm)
    ]


def in_main_arm(effects: Sequence[Effect]) -> list[Effect]:
    arm = main_arm(effect.arm for effect in effects)
    return [effect for effect in effects if effect.arm == arm]


def overall(effects: Iterable[Effect]) -> list[Effect]:
    """One for each arm, question and answer format."""
    return [effect for effect in effects if effect.judge == effect.group == POOLED]


def headline(effects: Sequence[Effect]) -> list[Effect]:
    return overall(in_main_arm(effects))


def by_group(effects: Iterable[Effect]) -> list[Effect]:
    """Nothing where there is only one group."""
    rows = [effect for effect in effects if effect.judge == POOLED != effect.group]
    return rows if len({row.group for row in rows}) > 1 else []


def by_judge(effects: Iterable[Effect]) -> list[Effect]:
    """Nothing where there is only one judge."""
    rows = [effect for effect in effects if effect.group == POOLED != effect.judge]
    return rows if len({row.judge for row in rows}) > 1 else []


def judges(effects: Iterable[Effect]) -> list[str]:
    return list(dict.fromkeys(effect.judge for effect in effects if effect.judge != POOLED))


def is_accuracy(report: Report, effect: Effect) -> bool:
    if report.run:
        return report.run.task == "label"
    return bool(effect.classes) or effect.flipped is not None


def is_below_chance(report: Report, effect: Effect) -> bool:
    """Accuracy that starts below chance is no effect, so none of it can be said to remain."""
    return is_accuracy(report, effect) and effect.size < 0 and differs(effect.before)


def score_name(report: Report, effect: Effect) -> str:
    if is_accuracy(report, effect):
        return "balanced accuracy" if effect.classes else "accuracy"
    if report.run and report.run.task == "likelihood":
        return "P(experimental more probable)"
    return _PAIR_SCORES[report.score] if report.score else "the mean score"


def either_case(report: Report, effect: Effect) -> str:
    """What the score would be with the items that were left out, at both extremes."""
    assert effect.survival
    lost, kept = map(numbers_for(report.effects).interval, (effect.survival.if_lost, effect.survival.if_kept))
    return f"lost their effect, the score after would be {lost}, and had they kept it, {kept}"


def numbers_for(effects: Sequence[Effect]) -> Numbers:
    return Numbers.suiting(headline(effects))
