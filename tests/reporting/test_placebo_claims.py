"""A change is called specific to the cues only where the placebo shows it."""

from dataclasses import replace

import numpy as np
import pytest

import ablate
from ablate.reporting.answer import with_answer
from ablate.reporting.html import html_fragment
from ablate.reporting.markdown import markdown
from ablate.reporting.methods import methods
from ablate.reporting.panels import overview
from tests.reporting.studies import by_arm, headline, prose, study
from tests.stats.making import joined, noisy, trials


@pytest.mark.parametrize(
    ("placebo", "says"),
    [(0.8, "The fall is specific to the cues"), (0.5, "The fall is not specific to the cues")],
)
def test_the_placebo_has_its_outcome_reach_and_edit_size(placebo, says):
    report = study(by_arm(0.8, 0.5, placebo=placebo), arms=("ablated", "placebo"), noise=0).report
    for part in (
        says,
        "on the 100 of 100 items that the placebo reached",
        "removed or added 1.0 words an item",
    ):
        assert part in " ".join(report.headline)
    assert ("not specific to cues" in prose(report).partition("Effects")[2]) == (placebo == 0.5)
    assert ("it went from 0.80 to 0.50, and 0% of the" in " ".join(report.headline)) == (placebo == 0.5)
    assert "Without a placebo" not in methods(report)
    assert any("may have carried" in caution for caution in report.cautions) == (placebo == 0.8)
    larger = replace(report, funnel=(replace(report.funnel[0], words_changed=5), report.funnel[1]))
    assert "is specific" not in " ".join(with_answer(larger).headline)


def everywhere(report):
    return " ".join(
        [prose(report, full=True), markdown(report).partition("## Methods")[0], html_fragment(report)]
    )


@pytest.mark.parametrize(("flips", "claimed"), [(4, False), (9, False), (10, True)])
@pytest.mark.parametrize("task", ["choice", "likelihood"])
def test_a_few_flipped_items_show_no_specificity(task, flips, claimed):
    def score(trial):
        return float(trial["arm"] != "ablated" or trial["index"] >= flips)

    report = study(score, arms=("ablated", "placebo"), task=task, noise=0, scoring="preference").report
    assert report.pooled[0].specificity == "specific"
    assert ("beyond the placebo" in everywhere(report)) == claimed
    assert ("comes to fewer than 10 flipped items" in " ".join(report.headline)) != claimed


def test_a_small_class_does_not_magnify_a_few_flips():
    labels, right = ["rare"] * 10 + ["common"] * 190, [1] * 200
    report = ablate.compare(trials(right, [0] * 6 + right[6:], arms={"placebo": right}, label=labels))
    assert report.pooled[0].specificity == "specific"
    assert "specificity undetermined" in prose(report) and "beyond the placebo" not in everywhere(report)


def test_a_slight_but_steady_fall_in_probability_is_still_specific():
    report = study(by_arm(0.8, 0.74, placebo=0.8), arms=("ablated", "placebo")).report
    assert "The fall is specific to the cues" in " ".join(report.headline)


@pytest.mark.parametrize("column", ["judge", "group", "length"])
@pytest.mark.parametrize(("after", "opposed"), [(0.8, True), (0.6, False)])
def test_opposite_changes_get_no_pooled_contrast_with_the_placebo(column, after, opposed):
    def part(name, before, after, start):
        placebo = {"placebo": noisy(before, seed=2)}
        return trials(noisy(before), noisy(after, seed=1), arms=placebo, start=start, **{column: name})

    frame = joined(part("x", 0.9, 0.6, 0), part("y", 0.7, after, 400 * (column != "judge")))
    report = ablate.compare(frame, chance=0.5, by=["length"] * (column == "length"))
    assert report.pooled[0].specificity == "specific"
    for claim in ("The fall is specific", "Ablated minus placebo"):
        assert (claim in everywhere(report)) != opposed
    assert bool(overview(report).effects[0].specificity) != opposed
    for words in ("No contrast with the placebo", "x, the fall is specific", "y, the rise is specific"):
        assert (words in " ".join(report.headline)) == opposed


def test_a_fall_that_only_cue_only_pairs_show_is_not_called_specific():
    frame = trials(noisy(0.8), [*noisy(0.8)[:300], *[0.5] * 100], arms={"placebo": noisy(0.8)})
    said = " ".join(
        headline(frame.assign(status_ablated=np.where(frame["item"] < 300, "ablated", "cue_only")))
    )
    assert "not established, because no fall is detectable without the cue-only pairs" in said


def test_a_placebo_of_little_reach_determines_nothing():
    said = headline(trials(noisy(0.8), noisy(0.5), arms={"placebo": [0.8] * 4 + [None] * 396}))
    assert "is undetermined: on the 4 of 400 items that the placebo reached" in " ".join(said)
