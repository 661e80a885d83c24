"""The first sentences claim what the tests support, and no more."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import special

import ablate
from ablate.reporting.answer import with_answer
from ablate.reporting.build import build_report
from ablate.reporting.markdown import markdown
from ablate.reporting.methods import methods
from ablate.reporting.numerals import Numbers, share_bounds
from ablate.reporting.panels import overview
from ablate.reporting.tables import size_tables
from ablate.reviewing.results import Rate, Ratings
from ablate.run_info import Marks, ModelInfo
from ablate.stats.results import Estimate, Ratio, Variant
from tests.reporting.studies import ILLUSIONS, by_arm, headline, outcome, prose, run_info, study
from tests.stats.making import joined, noisy, trials


@pytest.mark.parametrize(
    ("before", "after", "options", "verdict", "opens", "says"),
    [
        (
            0.8,
            0.8,
            {},
            "unchanged",
            "99% of the effect remains (95% CI 98% to 101%)",
            "unchanged, to within the margin",
        ),
        (0.8, 0.78, {"noise": 0.002}, "unchanged", "93% of", "a smaller change is detectable"),
        (
            0.8,
            0.8,
            {"items": 5},
            "persists",
            "",
            "further items could hold a larger one. Some of the effect is left",
        ),
        (0.8, 0.65, {}, "weaker", "49% of", "Some of the effect is left"),
        (
            0.8,
            0.5,
            {"items": 20, "noise": 0},
            "weaker",
            "0% of",
            "does not show that any of the effect is left",
        ),
        (0.8, 0.5, {}, "removed", "0% of", "The effect is removed"),
        (0.8, 0.3, {}, "reversed", "-67% of", "The effect is reversed"),
        (0.7, 0.9, {}, "stronger", "", "The effect is stronger"),
        (0.5, 0.7, {"noise": 0}, "stronger", "The score rose", "can't be told from chance"),
        (0.5, 0.5, {"noise": 0}, "no_effect", "No sizeable effect", "chance is 0.5"),
        (0.5, 0.5, {"items": 6, "noise": 0}, "inconclusive", "Inconclusive", "can't be told from chance"),
        (0.8, 0.5, {"cluster_size": 100}, "inconclusive", "Inconclusive", "too few clusters"),
        (0.2, 0.2, {}, "unchanged", "101% of", "runs against the prediction"),
        (0.52, 0.52, {"noise": 0.001}, "unchanged", "100% of", "detectable, but within the margin"),
    ],
)
def test_each_verdict_has_its_sentence(before, after, options, verdict, opens, says):
    report = study(by_arm(before, after), **options).report
    assert report.effects[-1].verdict == verdict
    assert report.headline[0].startswith(opens)
    assert says in " ".join(report.headline)
    assert prose(report).startswith(" ".join(report.headline))
    name = "rose" if opens == "The score rose" else verdict.replace("no_", "no sizeable ")
    assert f"“{name}” where" in methods(report)


def test_questions_are_answered_apart():
    def score(trial):
        return 0.5 if (trial["question"], trial["arm"]) == ("reader", "ablated") else 0.8

    character, reader, *_ = study(score, questions=("character", "reader"), noise=0).report.headline
    assert character.startswith('For "character": 100% of the effect remains')
    assert reader.startswith('For "reader": 0% of the effect remains')


@pytest.mark.parametrize(
    ("column", "one", "other", "says"),
    [
        ("judge", (0.9, 0.7), (0.65, 0.85), "fell for x (0.900 to 0.700), and rose for y (0.650 to 0.850)"),
        ("group", (0.7, 0.7), (0.3, 0.3), "above chance for x (0.700), and below it for y (0.300)"),
        ("group", (0.8, 0.5), (0.8, 0.8), "x (0.800 to 0.500, removed) and y (0.800 to 0.800, unchanged)"),
        ("length", (0.9, 0.7), (0.65, 0.85), "fell for x"),
        ("judge", (0.8, 0.6), (0.8, 0.7), None),
        ("group", (0.8, 0.79), (0.8, 0.81), None),
    ],
)
def test_rows_that_disagree_are_named_first(column, one, other, says):
    frame = joined(
        trials(noisy(one[0]), noisy(one[1], seed=1), **{column: "x"}),
        trials(noisy(other[0]), noisy(other[1], seed=2), start=400 * (column != "judge"), **{column: "y"}),
    )
    first, *rest = headline(frame, by=["length"] * (column == "length"))
    if says:
        subject = "original effect" if "above chance" in says else "result"
        assert first.startswith(f"The {subject} depends on the") and column in first and says in first
        assert "The effect is" not in " ".join(rest)
    else:
        assert "depends" not in first


def reviewed(report, high, label_lost=None):
    rate, lost = Rate(0, 0, high, 50), label_lost and Rate(0, 0, label_lost, 50)
    return with_answer(
        replace(report, review=Ratings(1, rate, {"ablated": rate}, lost, 0, None, None, (), ()))
    )


def test_some_is_left_only_beyond_what_faulty_rewrites_would_leave():
    def left(report):
        said = "Some of the effect is left" in " ".join(report.headline)
        assert said != ("could account for that" in report.headline[0])
        assert said != ("still detectable, but faulty rewrites" in " ".join(report.headline))
        return said

    report = study(by_arm(0.9, 0.58)).report
    [funnel] = report.funnel
    longer = with_answer(replace(report, funnel=(replace(funnel, authors={"rules": 3 * funnel.kept}),)))
    assert longer.faulty.share == pytest.approx(0.271)
    assert [left(r) for r in (report, longer, reviewed(report, 0.3), reviewed(longer, 0.07))] == [1, 0, 0, 1]
    assert longer.effects == report.effects
    for standing, share in (("trusted", 0.05), ("assisted", 0.15), ("ignored", 0.1)):
        run = replace(report.run, marks=Marks("verifier", standing, 18, 20, 18, 20))
        assert with_answer(replace(report, run=run)).faulty.share == pytest.approx(share)
    assert "27%, the share of items that may hold a fault if 10% of sentences do" in methods(longer)


def test_a_fall_in_accuracy_must_exceed_what_lost_gold_answers_explain():
    def fall(wrong):
        after = [0] * wrong + [1] * (100 - wrong)
        return ablate.compare(trials([1] * 100, after, label=["yes", "no"] * 50))

    small, large = fall(12), fall(30)
    assert small.headline[0].startswith("76% of the balanced accuracy above chance remains")
    assert "lost gold answers (assumed in 10% of the items) could explain the fall" in small.headline[0]
    [needed] = [sentence for sentence in large.headline if "whole fall only if 21% or more" in sentence]
    assert needed.endswith("the fall's 95% CI, weighting the classes equally); that was not checked.")
    assert "the review found up to 5%" in " ".join(reviewed(large, 0.1, label_lost=0.05).headline)
    assert "could explain the fall" in reviewed(large, 0.1, label_lost=0.4).headline[0]
    for words in ("We rule out lost gold answers", "Without a placebo", "others may remain"):
        assert words in methods(large)


def test_a_run_with_no_verifier_may_have_lost_half_its_gold_answers():
    report = study(lambda t: float(t["arm"] == "original" or t["index"] >= 30), task="label", noise=0).report
    assert "lost gold answers (assumed in 50% of the items) could explain the fall" in report.headline[0]
    marks = Marks("verifier", "trusted", 12, 12, 11, 12)
    verified = with_answer(replace(report, run=replace(report.run, gold_marks=marks)))
    assert verified.lost_gold.share == 0.1 and "In a separate test" in methods(verified)


@pytest.mark.parametrize(("right", "opens"), [(40, "None of the accuracy"), (95, "At most 9% of the")])
def test_accuracy_that_ends_below_chance_is_no_negative_share(right, opens):
    first, *_ = headline(trials([1] * 200, [1] * right + [0] * (200 - right)))
    assert first.startswith(opens) and "-" not in first


def test_items_that_need_their_cue_are_counted_apart():
    statuses = ["needs_cue", "needs_cue", "rejected", *["ablated"] * 7]
    report = study(by_arm(1, 1), status=lambda index: statuses[index % 10], task="label", noise=0).report
    said = prose(report)
    assert "10 had no rewrite that was kept and 20 had a gold answer that was judged to rest on a cue" in said
    assert "kept needs_cue rejected errors" in said and "ablated 100 0 100 70 20 10 0" in said


def test_a_run_whose_checking_models_went_unrecorded_is_not_called_unread():
    info = run_info(1)
    checked = replace(info, models=(ModelInfo("nli", ("check",), {}),))
    for run, unread in ((info, True), (checked, False)):
        report = build_report(None, outcomes=[outcome(0, "ablated")], info=run)
        assert ("No model read" in prose(report)) == ("No model read" in methods(report)) == unread


def test_a_placebo_has_no_count_of_cue_only_pairs_among_the_sizes():
    made = study(by_arm(0.8, 0.6, placebo=0.8), arms=("ablated", "placebo"), status=lambda _: "cue_only")
    sizes = next(size_tables(made.report, overview(made.report)))
    assert [row[sizes.headers.index("cue-only")] for row in sizes.rows if len(row) > 1] == ["100", ""]


@pytest.mark.parametrize(
    ("after", "says"), [(0.624, "0.616 to 0.624"), (0.614, "0.616 to 0.614"), (0.7, "0.62 to 0.70")]
)
def test_rounding_never_hides_a_change_or_invents_one(after, says):
    assert Numbers().move(Variant(9, Estimate(0.616), Estimate(after), Estimate(after - 0.616))) == says


def test_flips_and_opposite_recalls_are_not_hidden_by_a_steady_accuracy():
    high, low = [1] * 360 + [0] * 40, [1] * 260 + [0] * 140
    frame = trials(high + low, low + high, arms={"placebo": high + low}, label=["spam"] * 400 + ["ham"] * 400)
    first, *rest = headline(frame)
    assert "25% of the answers flipped between right and wrong" in first
    assert "from wrong to right, against 0% and 0% with the placebo" in " ".join(rest)
    assert 'fell most for "spam" (0.90 to 0.65, 400 items) and rose most for "ham"' in " ".join(rest)


def test_a_judge_that_only_loses_confidence():
    report = study(by_arm(0.9, 0.52), noise=0.001, scoring="preference").report
    assert report.headline[0].startswith("100% of the effect remains")
    for text in (report.headline[0], methods(report)):
        assert "depends on the measure, as the mean probability went from 0.900 to 0.520" in text
    assert report.headline[2].startswith("By this measure") and "probability, 5% of" in report.headline[2]
    assert "probability 0.900 to 0.520" in prose(report)
    assert "averaged over the two orders, and a pair scored 1" in methods(report)
    by_probability = study(by_arm(0.9, 0.52), noise=0.001).report
    assert "depends on the measure, as the preference went from 1" in by_probability.headline[0]
    assert "by preference, 100% of the effect remains" in by_probability.headline[2]
    mild = study(by_arm(0.9, 0.86), noise=0.001, scoring="preference").report
    assert "depends" not in mild.headline[0] and "by mean probability, 90% of" in mild.headline[2]


@pytest.mark.parametrize("probability", [0.52, 0.8])
def test_slight_leanings_behind_a_clear_preference_are_named(probability):
    report = study(by_arm(probability, probability), noise=0.001, scoring="preference").report
    assert ("leanings are slight" in report.headline[1]) == (probability == 0.52)


@pytest.mark.parametrize("after", [0.53, 0.56])
def test_what_is_left_within_the_margin_is_called_so(after):
    said = " ".join(headline(trials(noisy(0.6), noisy(after, seed=1))))
    assert ("is left, though less than the margin" in said) == (after == 0.53)
    assert "if those items are typical" in said


def test_an_effect_that_grew_is_not_said_to_remain():
    assert headline(trials(noisy(0.6), noisy(0.8, seed=1)))[0].startswith("The effect grew to 300% of its")


def groups(*moves):
    frames = [
        trials(noisy(before, seed=n), noisy(after, seed=n + 9), start=400 * n, group=f"g{n}")
        for n, (before, after) in enumerate(moves)
    ]
    return ablate.compare(joined(*frames), chance=0.5)


def test_groups_picked_by_their_original_effect_get_no_size_of_their_own():
    first, second, *rest = groups((0.3, 0.3), *[(0.8, 0.8)] * 4).headline
    assert all(f"g{n} (" in first for n in range(5))
    assert second.startswith("In the study as a whole, 100% of the effect remains")
    assert "no change is significant after correction" in rest[-1]


@pytest.mark.parametrize("low", [0.3, 0.48])
def test_groups_are_named_beside_judges_unless_within_the_margin(low):
    frames = [
        trials(noisy(before), noisy(before + change, seed=1), start=400 * n, group=f"g{n}", judge=judge)
        for n, before in enumerate((0.8, low))
        for judge, change in (("x", -0.1), ("y", 0.1))
    ]
    report = ablate.compare(joined(*frames), chance=0.5)
    assert report.headline[0].startswith("The result depends on the judge")
    assert ("and on the group" in report.headline[0]) == (low == 0.3)
    assert "with neither shown to be within 0.05" in methods(report)


def test_a_gap_between_groups_comes_with_its_test_and_its_selection():
    report = groups((0.8, 0.5), (0.8, 0.8), (0.8, 0.8))
    assert "(corrected p <0.001)" in report.headline[0]
    assert "extremes among 3, and their intervals are not corrected" in report.headline[3]
    assert "Bonferroni" in methods(report) and "Benjamini-Hochberg" in methods(report)


def test_the_methods_describe_only_what_was_used():
    varied, flat = (methods(study(by_arm(0.8, 0.8), noise=n, cluster_size=4).report) for n in (0.02, 0))
    assert not any(method in varied for method in ("Bonferroni", "Benjamini", "1.5/n", "on the measure"))
    assert "set to 1.5/n (about the rule of three), which takes them to be independent" in flat


def test_a_small_change_is_left_open_by_the_items_left_out():
    report = study(by_arm(0.9, 0.9), status=lambda index: "ablated" if index % 3 else "rejected").report
    assert "small here, but the 34 dropped items could hold" in report.headline[2]
    assert "from the same 66 items" in methods(report)


def test_the_items_that_a_result_leaves_out_are_counted():
    statuses = ["ablated", "ablated", "cue_only", "rejected", *["no_cues"] * 6]
    said = study(by_arm(0.8, 0.8), status=lambda index: statuses[index % 10], noise=0).report.headline
    assert said[0].startswith("67% of") and "on 30 of the 100 items" in said[0]
    assert "on the other 20 the score went from 0.80 to 0.80, and 100% of" in " ".join(said)
    assert "This rests on 30 of 100 items; 60 had no cues and 10 had no rewrite that was kept." in said


def test_answers_lost_only_after_ablation_are_in_the_headline():
    after = np.where(np.arange(400) % 4, special.expit(noisy(1.4, seed=1)), np.nan)
    said = " ".join(headline(trials(noisy(0.8), after, problem="refusal")))
    assert "In the ablated arm, 25% of the judgements are missing (refusal)" in said
    steady = headline(trials(noisy(0.8), np.where(np.arange(400) % 4, noisy(0.8), np.nan)))
    assert "the 100 unscored items could hold" in steady[2]
    assert "unchanged" not in said


def test_a_group_that_lost_its_effect_is_named():
    def score(trial):
        return 0.5 if (trial["group"], trial["arm"]) == ("filled", "ablated") else 0.8

    assert "By group: 1 removed (filled), 4 " in " ".join(study(score, groups=ILLUSIONS).report.answer)


def test_an_open_change_says_how_many_more_items_it_needs():
    report = study(by_arm(0.8, 0.8), items=6).report
    assert f"80% power to settle the change takes about {report.effects[-1].needed.items} more" in prose(
        report
    )


@pytest.mark.parametrize(
    ("before", "after", "task", "name"),
    [(0.5, 0.7, "choice", "rose"), (0.5, 0.3, "choice", "fell"), (0.3, 0.1, "label", "fell")],
)
def test_nothing_is_stronger_where_there_was_no_effect(before, after, task, name):
    report = study(by_arm(before, after), task=task, noise=0, groups=("a", "b"), cluster_size=2).report
    assert {effect.verdict for effect in report.effects} == {"stronger"}
    assert f"By group: 2 {name}." in report.headline and f"{name}: the score went" in prose(report)
    assert "stronger" not in prose(report, full=True) + markdown(report)


@pytest.mark.parametrize(
    ("scoring", "measure"),
    [("preference", "the preference for the experimental side"), ("probability", "P(experimental chosen)")],
)
def test_what_cannot_be_told_from_none_or_from_chance_names_its_measure(scoring, measure):
    lost, never = (study(by_arm(b, 0.5), items=8, noise=0, scoring=scoring).report for b in (1, 0.5))
    assert f"measured by {measure}, what remains can't be told from none" in lost.headline[0]
    assert f"Measured by {measure}, the study does not show" in " ".join(lost.headline)
    assert f"{measure} can't be told from chance" in never.headline[0]


def test_rounding_never_makes_an_interval_touch_what_it_excludes():
    assert Numbers().interval(Estimate(-0.04, -0.074, -0.002), signed=True) == "-0.040 [-0.074, -0.002]"
    assert Numbers().interval(Estimate(-0.04, -0.074, 0.002), signed=True) == "-0.04 [-0.07, 0.00]"
    assert share_bounds(Ratio(0.83, 0.67, 0.996)) == ("67.0%", "99.6%")


def test_a_failed_arm_is_missing_data_and_no_lost_effect():
    report = study(by_arm(0.8, None)).report
    assert report.answer[0].startswith("Incomplete run, so provisional. Nothing can be said")
    assert "200 requests to a judge failed" in prose(report, full=True)
    assert "remain" not in " ".join(report.answer)


@pytest.mark.parametrize(
    ("status", "says"),
    [("rejected", "No rewrite was accepted for the 100 items"), ("no_cues", "No cue was found in the 100")],
)
def test_without_survivors_only_the_originals_are_described(status, says):
    report = study(by_arm(0.8, 0.8), status=lambda index: status).report
    assert says in report.answer[0]
    assert report.answer[1].startswith("The originals score 0.799")
    assert "Effects" not in prose(report, full=True)


@pytest.mark.parametrize(("score", "says"), [(0.8, "There is an effect"), (0.5, "No effect is shown")])
def test_judging_alone_makes_no_claim_about_cues(score, says):
    report = study(by_arm(score, None), arms=(), noise=0).report
    assert report.answer[0].startswith(says)
    assert "cues" not in prose(report, full=True)


def test_rewriting_alone_counts_what_was_kept():
    outcomes = [outcome(n, status) for n, status in enumerate(["ablated", "cue_only", "rejected", "no_cues"])]
    report = build_report(None, outcomes=outcomes, info=run_info(4))
    assert report.answer == ("Of 4 items, 3 had cues, and 2 got a rewrite that passed every check.",)
    assert 'content 1 lost "locker"' in prose(report)


def test_bare_trials_state_their_chance_level():
    report = ablate.compare(trials([0.8] * 50, [0.6] * 50), chance=0.5)
    assert "The mean score went from 0.80 to 0.60" in report.answer[1]
    assert "chance is 0.5" in report.answer[1]
    assert "margins:0.05,0.25" in prose(report, full=True)


@pytest.mark.parametrize(("before", "after"), [(0, 0), (0.1, 0.3), (0.2, 0.9)])
def test_accuracy_below_chance_is_no_effect_that_remains(before, after):
    scores = by_arm(before, after, placebo=after)
    report = study(scores, task="label", arms=("ablated", "placebo"), noise=0).report
    assert report.headline[0].startswith("Balanced accuracy on the originals is below chance")
    assert f"from {before:.2f}" in report.headline[0]
    said = " ".join([*report.headline, *report.cautions])
    assert not any(words in said for words in ("remains", "is left", "the effect"))
