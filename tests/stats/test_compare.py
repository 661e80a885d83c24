import json
from dataclasses import asdict, replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import false_discovery_control

from ablate.reporting.model import Report
from ablate.stats.results import Decisive, DecisiveAnswers, Leaning, Unscored
from tests.stats.making import compare_trials, joined, noisy, row, trials


def both_orders(first, second, **columns):
    return joined(trials(*first, order="first", **columns), trials(*second, order="second", **columns))


def test_a_judge_that_always_says_a_has_no_effect_and_a_full_gap():
    frame = joined(
        both_orders([[1] * 100] * 2, [[0] * 100] * 2),
        both_orders([[1] * 9, [0.5] * 9], [[0] * 9, [0.5] * 9], start=100, status_ablated="cue_only"),
    )
    comparison = compare_trials(frame)
    assert [(effect.verdict, effect.n, effect.cue_only) for effect in comparison.effects] == [
        ("no_effect", 109, 9)
    ]
    gaps = [(bias.arm, bias.n, bias.gap.estimate) for bias in comparison.position_bias]
    assert gaps == [("original", 109, 1), ("ablated", 100, 1)]


def test_orders_weigh_the_same_however_many_repeats_were_scored():
    frame = joined(both_orders([[1, 1]] * 2, [[0, 0]] * 2), trials([1, 1], [1, 1], order="first"))
    assert row(frame).before.estimate == 0.5


@pytest.mark.parametrize("rows_kept", [True, False])
def test_an_item_that_lacks_an_order_is_incomplete(rows_kept):
    frame = both_orders([[1] * 4] * 2, [[0] * 4, [0, 0, 0, None]])
    effect = row(frame if rows_kept else frame.dropna())
    assert (effect.n, effect.incomplete, effect.dropped, effect.after.estimate) == (3, 1, 0, 0.5)


def test_trials_in_one_order_throughout_are_used_and_noted():
    comparison = compare_trials(trials([1, 0], [1, 0], order="first"))
    assert comparison.effects[0].n == 2
    assert "position bias" in comparison.cautions[-1]


@pytest.mark.parametrize(("answered", "n"), [(0, 0), (3, 23)])
def test_an_outage_is_never_a_lost_effect(answered, n):
    frame = joined(
        trials([0.9] * 100, [0.9] * answered + [None] * (100 - answered), problem="error"),
        trials([0.9] * 20, [0.5] * 20, start=100, status_ablated="cue_only"),
    )
    comparison = compare_trials(frame)
    assert [(effect.verdict, effect.n) for effect in comparison.effects] == [("inconclusive", n)]
    assert comparison.unscored == (
        Unscored("all", "ablated", 100, 100 - answered, {"error": 100 - answered}),
    )


@pytest.mark.parametrize("column", ["status", "status_ablated"])
def test_who_survived(column):
    frame = joined(
        trials([0.6, 0.8], [0.6, 0.8], **{column: "ablated"}),
        trials([1.0], start=2, **{column: "cue_only"}),
        trials([0.9, 1.0], [0.1, 0.1], start=3, **{column: "rejected"}),
        trials([0.5] * 95, start=5, **{column: "no_cues"}),
    )
    effect = row(frame)
    assert (effect.n, effect.eligible, effect.cue_only, effect.dropped, effect.no_cues) == (3, 5, 1, 2, 95)
    assert {name: estimate.estimate for name, estimate in vars(effect.survival).items()} == pytest.approx(
        {"all": 0.518, "kept": 0.8, "dropped": 0.95, "no_cues": 0.5, "difference": 0.15, "if_lost": 2.9 / 5}
        | {"if_kept": 3.8 / 5, "needs_cue": None}
    )


def test_an_arm_in_which_nothing_survived_still_has_its_row():
    effect = row(trials([1, 1], status_temporal="rejected"), arm="temporal")
    assert (effect.n, effect.eligible, effect.verdict, effect.before.estimate) == (0, 2, "inconclusive", None)


def test_arms_are_paired_within_a_judge_before_judges_are_averaged():
    frame = joined(trials([1, 1], [1, None], judge="keen"), trials([0, 0], [0, 0], judge="cold"))
    effect = row(frame)
    assert (effect.n, effect.incomplete, effect.before.estimate, effect.change.estimate) == (2, 1, 0.25, 0)


def test_questions_and_formats_are_never_pooled():
    frame = joined(
        *(trials([1, 0], [1, 0], question=q, answers=a) for q in ("reader", "hero") for a in (2, 4))
    )
    keys = [(effect.question, effect.answers) for effect in compare_trials(frame).effects]
    assert keys == [("reader", 2), ("reader", 4), ("hero", 2), ("hero", 4)]


def two_groups(**columns):
    return joined(
        trials(noisy(0.8, 20), noisy(0.79, 20, seed=1), group="x", **columns),
        trials(noisy(0.8, 20), noisy(0.8, 20, seed=2), group="y", start=20, **columns),
    )


def test_a_lone_judge_is_in_the_family_once_and_the_headline_is_in_none():
    effects = compare_trials(two_groups(judge="j")).effects
    named, pooled = effects[:3], effects[3:]
    *groups, whole = (effect.change for effect in named)
    assert [change.q for change in groups] == pytest.approx(false_discovery_control([c.p for c in groups]))
    assert whole.q == whole.p
    assert pooled == tuple(replace(effect, judge="all", repeats_named=True) for effect in named)


def test_a_judge_or_group_called_all_is_not_the_pooled_row():
    frame = joined(trials([1, 1], [1, 1], judge="all"), trials([0, 0], [0, 0], judge="b"))
    assert {e.judge: e.before.estimate for e in compare_trials(frame).effects} == {
        "all (named)": 1,
        "b": 0,
        "all": 0.5,
    }
    frame = joined(trials([1], [1], group="all"), trials([0], [0], start=1))
    assert [effect.group for effect in compare_trials(frame).effects] == ["all (named)", "(none)", "all"]


def test_a_missing_placebo_affects_only_its_contrast():
    before, after = noisy(0.8, 20), noisy(0.79, 20, seed=1)
    with_placebo = row(trials(before, after, arms={"placebo": [0.8] * 10 + [None] * 10}))
    assert with_placebo.placebo.estimate == pytest.approx(after[:10].mean() - 0.8)
    assert replace(with_placebo, placebo=None, placebo_n=None, specificity=None) == row(trials(before, after))


def test_copied_rows_change_nothing():
    frame = two_groups(repeat=0, answers=4)
    assert compare_trials(joined(frame, frame[:7])) == compare_trials(frame)
    unnumbered = frame.drop(columns="repeat")
    assert row(joined(unnumbered, unnumbered)).change == row(frame).change


def test_a_classifier_that_always_says_the_commonest_class_is_at_chance():
    right = [1] * 400 + [0] * 200
    effect = row(trials(right, right, label=["a"] * 400 + ["b", "c"] * 100))
    assert (effect.before.estimate, effect.chance) == pytest.approx((1 / 3, 1 / 3))
    assert (effect.verdict, effect.classes) == ("no_effect", 3)


def test_a_row_that_lacks_a_class_is_not_tested_against_chance():
    effect = row(joined(trials([1] * 200, [1] * 200, label="yes"), trials([0] * 5, start=200, label="no")))
    assert (effect.lacks_classes, effect.before.p, effect.verdict) == (True, None, "inconclusive")


def test_each_item_is_measured_from_its_own_chance():
    chance = np.array([0.2, 0.5] * 100)
    effect = row(trials(chance + 0.3, chance, chance=chance))
    assert (effect.verdict, effect.chance, effect.retained) == ("removed", 0.35, pytest.approx(0))


def test_four_way_answers_give_the_decisive_share():
    chosen = row(trials([1, 1, 1, 0, 0.5], [0.5] * 5, answers=4))
    assert chosen.decisive == Decisive(DecisiveAnswers(0.75, 4, 5), DecisiveAnswers(None, 0, 5))
    assert chosen.leaning is None
    graded = row(trials([0.6, 0.5], [0.6, 0.4], answers=4, decisive=[0.4, 0.6]))
    assert (graded.decisive.before.share, graded.decisive.before.count) == pytest.approx((0.6, 1))
    assert graded.leaning == Leaning(0.75, 0.5)


def test_retained_share_and_standardized_size():
    before, after = noisy(0.9), noisy(0.6, seed=1)
    effect = row(trials(before, after))
    assert effect.retained == pytest.approx(0.25)
    assert effect.standardized == pytest.approx(-0.3 / np.std(after - before, ddof=1))
    assert row(trials(noisy(0.5), after)).retained is None


def test_the_original_arm_alone_gives_only_before():
    effect = row(trials(noisy(0.7)), arm="original")
    assert effect.before.q < 0.001
    assert (effect.after, effect.change, effect.verdict, effect.survival) == (None, None, None, None)


def test_splits_leave_the_main_table_alone():
    frame = two_groups().rename(columns={"group": "Length"})
    split = compare_trials(frame, by=["length"])
    assert split.effects == compare_trials(frame).effects
    changes = [part.effects[0].change for part in split.splits]
    assert [part.value for part in split.splits] == ["x", "y"]
    assert [change.estimate for change in changes] == pytest.approx([-0.01, 0])
    assert changes[0].q == pytest.approx(2 * changes[0].p)


ROWS = st.lists(
    st.fixed_dictionaries(
        {
            "item": st.integers(0, 5),
            "judge": st.sampled_from(["j", "all"]),
            "arm": st.sampled_from(["original", "original", "ablated", "ablated", "placebo"]),
            "score": st.sampled_from([0, 0.25, 0.5, 1, None]),
        }
    ),
    min_size=10,
    max_size=50,
)


@settings(max_examples=25)
@given(ROWS, st.sampled_from([{}, {"answers": 4}, {"label": lambda frame: frame["item"] % 2}]))
def test_any_trials_give_json_that_reads_back_whether_typed_or_text(rows, columns):
    frame = pd.DataFrame([{"item": 0, "judge": "j", "arm": "original", "score": 1}, *rows]).assign(**columns)
    comparison = compare_trials(frame)
    assert Report.from_json(json.dumps(asdict(comparison), allow_nan=False)) == comparison
    assert compare_trials(frame.astype(str)) == comparison
    for effect in comparison.effects:
        assert effect.n + effect.dropped <= effect.eligible <= 6


def test_a_blank_in_a_split_is_kept_apart_from_a_value_of_the_same_name():
    frame = trials([0.8] * 20, [0.6] * 20, source=["", "(none)"] * 10)
    assert [split.value for split in compare_trials(frame, by=["source"]).splits] == ["(none)*", "(none)"]
