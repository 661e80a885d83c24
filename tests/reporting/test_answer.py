"""The first sentences claim what the tests support, and no more."""

import pytest

from ablate.reporting.build import build_report
from ablate.stats.compare import compare_trials
from tests.reporting.studies import ILLUSIONS, by_arm, outcome, prose, run_info, study


@pytest.mark.parametrize(
    ("before", "after", "options", "verdict", "says"),
    [
        (0.8, 0.8, {}, "unchanged", "The effect survived: without the cues it is unchanged"),
        (0.8, 0.8, {"items": 5}, "persists", "survived without the cues; how much it changed is still open"),
        (0.8, 0.65, {}, "weaker", "survived in part"),
        (0.8, 0.5, {"items": 20, "noise": 0}, "weaker", "whether any of it is left is open"),
        (0.8, 0.5, {}, "removed", "did not survive: without the cues it is removed"),
        (0.8, 0.3, {}, "reversed", "did not survive: without the cues it is reversed"),
        (0.7, 0.9, {}, "stronger", "The effect is stronger"),
        (
            0.5,
            0.7,
            {"noise": 0},
            "stronger",
            "rose without the cues, but the originals did not show an effect",
        ),
        (0.5, 0.5, {"noise": 0}, "no_effect", "No sizeable effect"),
        (0.5, 0.5, {"items": 6, "noise": 0}, "inconclusive", "the originals show no clear effect"),
        (0.8, 0.5, {"cluster_size": 100}, "inconclusive", "too few clusters"),
        (0.2, 0.2, {}, "unchanged", "The original score is below chance"),
    ],
)
def test_each_verdict_has_its_sentence(before, after, options, verdict, says):
    report = study(by_arm(before, after), **options).report
    assert report.effects[-1].verdict == verdict
    assert says in report.answer[0]
    assert prose(report).startswith(report.answer[0])


def test_questions_that_disagree_are_answered_apart():
    def score(trial):
        return 0.5 if (trial["question"], trial["arm"]) == ("reader", "ablated") else 0.8

    character, reader = study(score, questions=("character", "reader")).report.answer[0].split("\n")
    assert character.startswith('For "character": the effect survived')
    assert reader.startswith('For "reader": the effect did not survive')


def test_a_group_that_lost_its_effect_is_named():
    def score(trial):
        return 0.5 if (trial["group"], trial["arm"]) == ("filled", "ablated") else 0.8

    assert "By group: 1 removed (filled), 4 " in " ".join(study(score, groups=ILLUSIONS).report.answer)


def test_an_open_change_says_how_many_more_items_it_needs():
    report = study(by_arm(0.8, 0.8), items=6).report
    assert f"about {report.effects[-1].needed.items} more items" in " ".join(report.answer)


@pytest.mark.parametrize(("placebo", "marked"), [(0.8, False), (0.5, True)])
def test_a_fall_that_the_placebo_shares_is_marked(placebo, marked):
    report = study(by_arm(0.8, 0.5, placebo=placebo), arms=("ablated", "placebo"), noise=0).report
    assert ("not specific to cues" in report.answer[0]) == marked
    assert ("not specific to cues" in prose(report).partition("Effects")[2]) == marked
    assert ("Rewording alone moves the score" in prose(report)) == marked


def test_a_failed_arm_is_missing_data_and_no_lost_effect():
    report = study(by_arm(0.8, None)).report
    assert report.answer[0].startswith("Incomplete run, so provisional. Nothing can be said")
    assert "200 requests to a judge failed" in prose(report, full=True)
    assert "surviv" not in " ".join(report.answer)


@pytest.mark.parametrize(
    ("status", "says"),
    [("rejected", "No rewrite was accepted for the 100 items"), ("no_cues", "No cue was found in the 100")],
)
def test_without_survivors_only_the_originals_are_described(status, says):
    report = study(by_arm(0.8, 0.8), status=lambda index: status).report
    assert says in report.answer[0]
    assert report.answer[1].startswith("The originals score 0.80")
    assert "Effects" not in prose(report, full=True)


@pytest.mark.parametrize(("score", "says"), [(0.8, "There is an effect"), (0.5, "No effect is shown")])
def test_judging_alone_makes_no_claim_about_cues(score, says):
    report = study(by_arm(score, None), arms=(), noise=0).report
    assert report.answer[0].startswith(says)
    assert "cues" not in prose(report, full=True)


def test_rewriting_alone_counts_what_was_kept():
    outcomes = [outcome(n, status) for n, status in enumerate(["ablated", "cue_only", "rejected", "no_cues"])]
    report = build_report(None, outcomes=outcomes, info=run_info(4))
    assert report.answer == ("Of 3 items with cues, 2 got a rewrite that passed every check.",)
    assert 'content 1 lost "locker"' in prose(report)


def test_bare_trials_state_their_chance_level():
    trials = study(by_arm(0.8, 0.6), noise=0).trials[["item", "arm", "score"]]
    report = build_report(compare_trials(trials), trials=trials)
    assert "Mean score went from 0.80 to 0.60" in report.answer[1]
    assert "chance is 0.5" in report.answer[1]
    assert "margins:0.05,0.25" in prose(report, full=True)
