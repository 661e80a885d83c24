"""How many kept rewrites may be wrong. What is said of an effect must hold in spite of them."""

from ablate.reporting.model import Allowance, Report
from ablate.stats.results import Ratio

FAULTY_SENTENCES = 0.10
"""The share of accepted sentences taken to be faulty, as by keeping a cue."""
MEASURED_FAULTY_SENTENCES = {"trusted": 0.05, "assisted": 0.15}
"""The same by the verifier's standing, from docs/figures.md."""
LOST_GOLD_ANSWERS = 0.10
"""The share of kept items taken to have lost their gold answer unnoticed."""
MISSED_GOLD_ANSWERS = 0.25
"""The share of lost answers that a verifier which is not trusted is taken to miss."""
MOST_LOST_GOLD_ANSWERS = 0.5
"""Taken for a run with no verifier, or with one that shows no skill."""


def exceeds(remaining: Ratio | None, share: float) -> bool:
    """By its lower bound, as both figures are printed, so that a reader can check it."""
    return remaining is not None and round(remaining.low, 2) > round(share, 2)


def faulty(report: Report) -> Allowance:
    """Without a review, it takes the mean number of sentences an item, which errs on the high side."""
    arm = report.main_arm
    if report.review and arm in report.review.error_rate_by_arm:
        return Allowance(report.review.error_rate_by_arm[arm].high)
    funnel = report.main_funnel
    sentences = max(sum(funnel.authors.values()) / funnel.kept, 1) if funnel and funnel.kept else 1
    marks = report.run and report.run.marks
    rate = MEASURED_FAULTY_SENTENCES.get(marks.standing if marks else "", FAULTY_SENTENCES)
    return Allowance(round(1 - (1 - rate) ** sentences, 12), rate)


def lost_gold(report: Report) -> Allowance:
    if report.review and report.review.label_lost:
        return Allowance(report.review.label_lost.high)
    share, marks, funnel = LOST_GOLD_ANSWERS, report.run and report.run.gold_marks, report.main_funnel
    if report.run and (not marks or marks.standing == "ignored"):
        share = MOST_LOST_GOLD_ANSWERS
    elif marks and marks.standing == "assisted" and funnel and funnel.kept:
        missed = funnel.needs_cue * MISSED_GOLD_ANSWERS / (1 - MISSED_GOLD_ANSWERS)
        share = min(max(missed / funnel.kept, share), MOST_LOST_GOLD_ANSWERS)
    return Allowance(share, share)
