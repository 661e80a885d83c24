"""Which of a report's effects a reader meets first."""

from collections.abc import Iterable, Sequence

from ablate.reporting.wording import Numbers
from ablate.stats.results import PLACEBO, POOLED, Effect


def main_arm(arms: Iterable[str]) -> str | None:
    """The arm that the answer is about."""
    return min(arms, key=lambda arm: (arm != "ablated", arm == PLACEBO), default=None)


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


def numbers_for(effects: Sequence[Effect]) -> Numbers:
    return Numbers.suiting(headline(effects))
