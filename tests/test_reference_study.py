"""The stored reference study opens, follows from its trials, and is quoted rightly."""

import csv
from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import ablate
from ablate.cli.main import main
from ablate.reporting.answer import with_answer
from ablate.reporting.methods import methods
from ablate.study.run_folder import RunFolder

ROOT = Path(__file__).parent.parent
REPORTS = ROOT / "reports"


@pytest.fixture(scope="module")
def report():
    return ablate.report(REPORTS)


def test_its_effects_follow_from_its_trials(report):
    again = ablate.compare(REPORTS / "trials.csv", score=report.score).to_frame()
    figures = ["n", "before_estimate", "after_estimate", "change_low", "change_high", "change_p"]
    pd.testing.assert_frame_equal(again[figures], report.to_frame()[figures])


def test_it_keeps_the_score_and_sentences_that_it_was_saved_with(report):
    assert report.score == "probability"
    assert report.headline[1].startswith("P(experimental chosen) went from 0.515 to 0.513")
    assert with_answer(report) == report
    assert "the probability of choosing the experimental passage" in methods(report)
    assert "Fieller" not in methods(report)


def test_it_opens_in_the_terminal_with_no_price_for_named_local_judges():
    shown = CliRunner().invoke(main, ["report", str(REPORTS), "--full"], catch_exceptions=False).stdout
    assert ("Confounds" in shown, "price unknown" in shown) == (True, False)


@pytest.mark.parametrize("page", [ROOT / "README.md", REPORTS / "README.md"], ids=["project", "study"])
def test_the_headline_is_the_stored_one(report, page):
    pooled = report.to_frame().query("arm == 'ablated' and judge == 'all' and group == 'all'")
    quoted = [f"{row.before_estimate:.3f} to {row.after_estimate:.3f}" for row in pooled.itertuples()]
    assert [figures in page.read_text() for figures in quoted] == [True, True]


def test_the_labels_are_of_kept_items_and_counted_rightly(report):
    kept = {(outcome.arm, outcome.id) for outcome in RunFolder(REPORTS).outcomes() if outcome.kept}
    labels = list(csv.DictReader((REPORTS / "labels.csv").read_text().splitlines()))
    assert len({(row["arm"], row["id"]) for row in labels} & kept) == 100
    right = Counter(row["arm"] for row in labels if row["right"] == "yes")
    for arm in report.funnel:
        row = f"| {arm.arm} | {arm.kept} | {arm.words_changed:.1f} | {right[arm.arm]} |"
        assert row in (REPORTS / "README.md").read_text()
