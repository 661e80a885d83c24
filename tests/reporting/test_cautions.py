from tests.reporting.studies import by_arm, study


def cautions(*arguments, **options):
    return " ".join(study(*arguments, **options).report.cautions)


def test_a_sound_run_has_none():
    assert cautions(by_arm(0.8, 0.8)) == ""


def test_a_judge_that_always_says_a_is_named_plainly():
    said = cautions(lambda trial: float(trial["order"] == "first"), noise=0)
    assert "judge always answered A, whatever the passages said: a gap of 100 points" in said


def test_position_bias_has_its_direction():
    said = cautions(lambda trial: 0.4 if trial["order"] == "first" and trial["index"] < 40 else 0.8)
    assert "favours the second passage by up to 40 points" in said


def test_each_biased_judge_has_its_own_figure():
    def score(trial):
        return 0.4 if trial["order"] == "first" and trial["index"] < int(trial["judge"]) else 0.8

    said = cautions(score, judges=("30", "70"))
    assert said.index("up to 70 points") < said.index("up to 30 points")


def test_a_loss_is_tested_against_dropped_items_that_kept_their_effect():
    said = cautions(by_arm(0.9, 0.5), status=lambda index: "ablated" if index % 2 else "rejected", noise=0)
    assert "lost their effect, the score after would be 0.50" in said and "kept it, 0.70" in said


def test_few_clusters():
    assert "Few clusters: the effect rests on 5 clusters" in cautions(by_arm(0.8, 0.8), cluster_size=20)


def test_unscored_answers_say_whether_the_arms_differ():
    def missing(arms):
        return lambda trial: None if trial["index"] < 10 and trial["arm"] in arms else 0.8

    assert "10% unscored in the ablated arm and 0% in the original" in cautions(missing({"ablated"}))
    even = cautions(missing({"original", "ablated"}))
    assert "Unscored answers: 40" in even
    assert "The arms differ" not in even


def test_survivors_unlike_the_rest():
    said = cautions(
        lambda trial: 0.55 if trial["index"] < 10 else 0.8,
        status=lambda index: "rejected" if index < 10 else "ablated",
        noise=0.0005,
    )
    assert "originals scored 0.80" in said
    assert "dropped (10 of 100 items with cues) 0.55" in said
    assert "after would be 0.77" in said


def test_a_loss_comes_with_another_explanation():
    said = cautions(by_arm(0.8, 0.6))
    assert "may have carried the manipulation itself" in said


def test_failed_rewrites_give_their_cause():
    said = cautions(by_arm(0.8, 0.8), status=lambda index: "error" if index < 2 else "ablated")
    assert "Rewriting failed for 2 items in the ablated arm (HTTP 500)" in said


def test_a_gold_label_may_rest_on_a_cue():
    assert "A gold label may rest on a cue" in cautions(by_arm(1, 1), task="label", noise=0)


def test_near_ties_are_named_only_where_rounding_can_flip_them():
    def score(trial):
        return 0.503 if trial["judge"] == "unsure" and trial["index"] < 60 else 0.8

    options = {"judges": ("unsure", "sure"), "noise": 0, "scoring": "preference", "precision": "bf16"}
    said = cautions(score, **options)
    assert "Near ties: unsure is within 0.01 of 0.5 on 60% of the pairs" in said
    assert said.count("Near ties") == 1
    assert "Near ties" not in cautions(score, **options | {"precision": "fp32"})
    assert "Near ties" not in cautions(score, **options | {"scoring": "probability"})


def test_a_judge_that_always_says_a_is_named_even_on_two_items():
    assert "always answered A" in cautions(lambda trial: float(trial["order"] == "first"), noise=0, items=2)
