"""A pair's score, what remains of an effect, and where chance comes from."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special
from scipy.stats import false_discovery_control

import ablate
from ablate.errors import InputError
from ablate.stats.intervals import Design, with_q
from ablate.stats.results import SCORES, Estimate
from tests.stats.making import compare_trials, joined, noisy, row, trials


def pair(first, second, score=None, **columns):
    frame = pd.DataFrame({"score": [first, second], "order": ["first", "second"], **columns})
    return row(frame.assign(item=1, arm="original"), arm="original", score=score).before.estimate


@pytest.mark.parametrize(
    ("first", "second", "scores"),
    [
        (0.9, 0.3, (1, 0.5, 0.6)),
        (0.51, 0.52, (1, 1, 0.515)),
        (0.6, 0.1, (0, 0.5, 0.35)),
        (0.7, 1 - 0.7, (0.5, 0.5, 0.5)),
        (float(np.float32(0.7)), float(np.float32(0.3)), (0.5, 0.5, 0.5)),
        (1, 0, (0.5, 0.5, 0.5)),
        (1, 0.5, (1, 0.75, 0.75)),
        (1 - 1e-10, 1e-8, (1, 0.5, 0.5)),
    ],
)
def test_the_three_scores(first, second, scores):
    assert [pair(first, second, score) for score in SCORES] == pytest.approx(scores)
    assert pair(first, second) == scores[0]


@pytest.mark.parametrize(
    ("first", "second", "preference"),
    [
        ((0.35, 0.05, 0.3, 0.3), (0.35, 0.05, 0.3, 0.3), 1),  # the two undecided answers are not one
        ((0.3, 0.1, 0.6, 0), (0.5, 0.2, 0.3, 0), 0.5),
        ((1, 0, 0, 0), (0, 0, 0, 1), 0.75),
        ((0.2, 0.4, 1e-05, 0.39999), (0.2, 0.4, 0.4, 0), 0),
    ],
)
def test_four_answers_compete(first, second, preference):
    """Each order gives the experimental side's probability, the control's, and those of C and D."""
    scores = [p[0] + (p[2] + p[3]) / 2 for p in (first, second)]
    stored = [json.dumps(dict(zip(keys, p, strict=True))) for keys, p in (("ABCD", first), ("BACD", second))]
    decisive = [p[0] + p[1] for p in (first, second)]
    assert pair(*scores, answers=4, decisive=decisive, probabilities=stored) == preference


@settings(max_examples=10)
@given(st.integers(0, 99), st.sampled_from([0.05, 0.3, 3, 8]))
def test_a_surer_judge_has_the_same_preferences(seed, scale):
    odds = np.random.default_rng(seed).normal(0.3, 0.7, (2, 2, 60)) + np.array([1, -1])[:, None, None]

    def effect(scale):
        first, second = special.expit(scale * odds)
        return row(joined(trials(*first, order="first"), trials(*second, order="second")))

    plain, scaled = effect(1), effect(scale)
    assert (scaled.before, scaled.after) == (plain.before, plain.after)
    assert scaled.other_scores["probability"].before != plain.other_scores["probability"].before


def test_trials_name_their_score_unless_it_is_given():
    assert pair(0.9, 0.3, scoring="choice") == 0.5
    assert pair(0.9, 0.3, "preference", scoring="choice") == 1
    with pytest.raises(InputError, match="row 1: scoring is 'preference'"):
        pair(0.9, 0.3, scoring=["preference", "choice"])


def test_scores_without_both_orders_are_used_as_they_are():
    comparison = compare_trials(trials([0.6, 0.7], order="first"), "preference")
    assert (comparison.score, comparison.effects[0].before.estimate) == (None, pytest.approx(0.65))


def test_position_bias_is_in_choices():
    frame = joined(trials([0.55, 0.6], order="first"), trials([0.45, 0.7], order="second"))
    [bias] = compare_trials(frame).position_bias
    assert (bias.first, bias.second) == (1, 0.5)


@settings(max_examples=15)
@given(st.integers(0, 999), st.floats(-1, 1.3), st.sampled_from([1, -1]))
def test_the_bounds_of_remaining_are_the_ratios_that_only_just_fit(seed, ratio, side):
    random = np.random.default_rng(seed)
    before = side * random.uniform(0.1, 0.3, 60)
    after = ratio * before + random.uniform(-0.1, 0.1, 60)
    remaining = row(trials(0.5 + before, 0.5 + after, size=7)).remaining
    assert remaining.estimate == pytest.approx(after.mean() / before.mean())
    design = Design(np.arange(60) // 7)
    for bound in (remaining.low, remaining.high):
        assert design.fit(after - bound * before).estimate().p == pytest.approx(0.05)


@pytest.mark.parametrize("wrong", [0, 1, 3, 5, 50, 100])
def test_remaining_agrees_with_the_change_where_before_does_not_vary(wrong):
    effect = row(trials([1] * 100, [0] * wrong + [1] * (100 - wrong)))
    assert effect.remaining.low < 1 - wrong / 50 < effect.remaining.high
    assert (effect.remaining.high < 1) == (effect.change.high < 0)


def test_levels_are_clipped_and_remaining_is_not():
    effect = row(trials([1] * 19 + [0], [0] * 19 + [1]))
    assert (effect.before.high, effect.after.low) == (1, 0)
    assert effect.remaining.low < -1
    assert row(trials(noisy(0.5), noisy(0.8))).remaining is None


def test_chance_is_never_assumed():
    frame = trials([1, 0] * 100, [1, 0, 0, 0] * 50)
    for unsaid in (frame, frame.assign(answers=4), frame.assign(label="a")):
        with pytest.raises(InputError, match=r"does not say what chance is.*--chance"):
            ablate.compare(unsaid)
    with pytest.raises(InputError, match="row 2: chance is empty"):
        ablate.compare(frame.assign(chance=np.where(frame["item"] == 1, np.nan, 0.25)))
    with pytest.raises(InputError, match=r"chance is '0.5'. --chance is 0.25"):
        ablate.compare(frame.assign(chance=0.5), chance=0.25)
    assert [ablate.compare(frame, chance=p).effects[0].remaining.estimate for p in (0.25, 0)] == [0, 0.5]


def test_flips_and_recall():
    effect = row(trials([1, 1, 1, 0, 0], [0, 0, 1, 1, 0], label=["Yes", "yes", "yes", "no", "no"]))
    assert (effect.flipped, effect.flipped_to_wrong, effect.flipped_to_right) == pytest.approx(
        (0.6, 0.4, 0.2)
    )
    assert [(r.label, r.n, r.before, r.after) for r in effect.recall] == [
        ("Yes", 3, 1, 1 / 3),
        ("no", 2, 0, 0.5),
    ]
    assert row(trials([0.9, 0.8], [0.1, 0.8])).flipped is None
    assert row(trials([1, 0], [0, 0], order="first")).flipped is None


def test_the_result_without_cue_only_pairs():
    effect = row(joined(trials(noisy(0.8), noisy(0.8)), trials(noisy(0.8), start=400, status="cue_only")))
    rest = effect.without_cue_only
    assert (effect.remaining.estimate, rest.remaining.estimate, rest.n) == pytest.approx((0.5, 1, 400))


@pytest.mark.parametrize("status", ["needs_cue", "withdrawn"])
def test_any_other_status_of_an_item_that_was_not_judged_drops_it(status):
    effect = row(joined(trials([1, 1], [1, 1]), trials([1], start=2, status_ablated=status)))
    assert (effect.n, effect.dropped) == (2, 1)


@given(st.lists(st.floats(0, 1), max_size=8))
def test_q_is_scipys(p):
    assert [e.q for e in with_q([Estimate(p=value) for value in p])] == pytest.approx(
        false_discovery_control(p)
    )
