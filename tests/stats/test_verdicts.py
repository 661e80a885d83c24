import numpy as np
import pytest

import ablate
from ablate.errors import InputError
from ablate.stats.intervals import Design, with_q
from ablate.stats.results import Margins, Needed
from ablate.stats.verdicts import Sample, decide
from tests.stats.making import joined, noisy, row, trials


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        (0.5, 0.5, "no_effect"),
        (0.8, 0.8, "unchanged"),
        (0.8, 0.78, "unchanged"),
        (0.8, 0.3, "reversed"),
        (0.8, 0.5, "removed"),
        (0.8, 0.53, "removed"),
        (0.8, 0.65, "weaker"),
        (0.54, 0.52, "weaker"),  # within 0.05, but half of the effect
        (0.7, 0.9, "stronger"),
        (0.5001, 0.2, "stronger"),
    ],
)
def test_verdicts_on_either_side_of_chance(before, after, verdict, mirrored):
    scores = [noisy(before), noisy(after, seed=1)]
    assert row(trials(*(1 - s if mirrored else s for s in scores), size=4)).verdict == verdict


def test_too_few_items_are_never_unchanged_or_without_effect():
    assert row(trials(noisy(0.8, 12), noisy(0.8, 12))).verdict == "persists"
    assert row(trials([0.5] * 12, [0.5] * 12)).verdict == "inconclusive"
    assert row(trials(noisy(0.8), noisy(0.5), size=400)).verdict == "inconclusive"


def test_unchanged_must_survive_one_more_cluster_that_lost_its_effect():
    scores = noisy(0.8), noisy(0.8, seed=1)
    assert row(trials(*scores, size=40)).verdict == "persists"
    assert row(trials(*scores, size=20)).verdict == "unchanged"


@pytest.mark.parametrize(
    ("status", "score", "verdict"),
    [
        ("rejected", 0.8, "persists"),
        ("error", None, "persists"),
        (None, 0.8, "persists"),
        ("rejected", 0.5, "unchanged"),
        ("no_cues", 0.8, "unchanged"),
    ],
)
def test_unchanged_must_survive_the_dropped_items_losing_theirs(status, score, verdict):
    kept = trials(noisy(0.8), noisy(0.8), status_ablated="ablated")
    assert row(joined(kept, trials([score] * 100, start=400, status_ablated=status))).verdict == verdict


def test_margins_can_be_set():
    frame = trials(noisy(0.8), noisy(0.7))
    assert row(frame, absolute=0.15).verdict == "weaker"
    assert row(frame, absolute=0.15, relative=0.5).verdict == "unchanged"
    with pytest.raises(InputError, match=r"margin: .* less than 1"):
        ablate.compare(frame, chance=0.5, margin=5)


def test_the_change_is_a_paired_test():
    before = np.array([1] * 100 + [0] * 100)
    assert row(trials(before, [1] * 110 + [0] * 90)).change.p == pytest.approx(0.002, abs=0.001)


@pytest.mark.parametrize(
    ("placebo", "reach", "spread", "specificity"),
    [
        (0.8, 400, 0.02, "specific"),
        (0.6, 400, 0.02, "not_specific"),
        (0.5, 400, 0.02, "not_specific"),
        (0.6, 12, 0.35, "undetermined"),
        (0.8, 3, 0.001, "undetermined"),
        (0.6, 3, 0.001, "undetermined"),
        (0.8, 0, 0.02, "undetermined"),
    ],
)
def test_the_placebo_has_three_outcomes(placebo, reach, spread, specificity):
    scores = np.full(400, np.nan)
    scores[:reach] = noisy(placebo, reach, spread, seed=2) if reach else []
    effect = row(trials(noisy(0.8), noisy(0.6, seed=1), arms={"placebo": scores}))
    assert (effect.verdict, effect.specificity, effect.placebo_n) == ("weaker", specificity, reach)
    assert effect.not_specific == (specificity == "not_specific")


def test_a_placebo_that_reaches_only_items_that_did_not_fall_shows_nothing():
    before = noisy(0.8)
    after = np.append(noisy(0.8, 100, seed=1), noisy(0.5, 300))
    effect = row(trials(before, after, arms={"placebo": [*after[:100], *[None] * 300]}))
    assert (effect.verdict, effect.specificity) == ("weaker", "undetermined")


def test_unchanged_must_survive_the_items_that_only_ablation_left_unscored():
    kept = trials(noisy(0.8), noisy(0.8), judge="a")
    lost, never_scored = (trials([b] * 100, [None] * 100, start=400, judge="a") for b in (0.8, None))
    assert row(joined(kept, never_scored)).verdict == "unchanged"
    effect = row(joined(kept, lost))
    assert (effect.verdict, effect.unscored_after) == ("persists", 0.2)
    assert effect.survival.if_lost.estimate == pytest.approx(0.74)
    other_judge = trials(noisy(0.8, 500), noisy(0.8, 500), judge="b")
    assert row(joined(kept, lost, other_judge)).survival.if_lost.estimate == pytest.approx(0.77)


def test_the_lost_cluster_is_as_large_as_a_typical_items_own():
    frame = trials(noisy(0.8), noisy(0.8, seed=1), size=10)
    assert row(frame).verdict == "unchanged"
    assert row(frame.assign(cluster=frame["cluster"].clip(lower=14))).verdict == "persists"


@pytest.mark.parametrize(("after", "spread", "settled"), [(0.8, 0.02, "unchanged"), (0.72, 0.18, "weaker")])
def test_as_many_more_as_needed_settle_the_change_and_far_fewer_do_not(after, spread, settled):
    def study(count):
        return row(trials(noisy(0.8, count, spread), noisy(after, count, spread, seed=1)))

    small = study(8)
    assert small.verdict == "persists"
    assert small.needed.items == small.needed.clusters
    assert study(8 + small.needed.items).verdict == settled
    assert study(8 + small.needed.items // 8).verdict == "persists"


@pytest.mark.parametrize(("effect", "spread"), [(0.3, 0.02), (0.08, 0.1)])
def test_as_many_more_as_needed_show_no_change_in_four_studies_of_five(effect, spread):
    before, after = (noisy(0.5 + effect, 20, width, seed) for seed, width in enumerate((spread, 0.19)))
    count = 20 + row(trials(before, after)).needed.items
    studies = np.random.default_rng(0).multivariate_normal([effect] * 2, np.cov(before, after), (400, count))
    items, classes = np.arange(count), np.zeros(count, int)
    design, verdicts = Design(items, classes), []
    for b, a in studies.transpose(0, 2, 1):
        tests = [with_q([design.fit(values).estimate()])[0] for values in (b, a, a - b)]
        verdicts.append(decide(Sample(items, classes, b, a, design), None, *tests, Margins(0.05, 0.25)))
    assert 0.74 < verdicts.count("unchanged") / 400 < 0.88


def test_no_number_of_items_makes_up_for_heavy_rejection():
    frame = joined(trials(noisy(0.8), noisy(0.8)), trials(noisy(0.8), start=400))
    assert row(frame).needed == Needed(None, None)
