"""A run folder that version 0.1.0 wrote opens whole, with the figures that it was saved with."""

import pandas as pd
import pytest
from click.testing import CliRunner

import ablate
from ablate.cli.main import main
from ablate.reporting.answer import with_answer
from ablate.reporting.methods import methods
from ablate.study.run_folder import RunFolder


@pytest.fixture(scope="module")
def report(first_release_run):
    return ablate.report(first_release_run)


def test_its_effects_follow_from_its_trials(report, first_release_run):
    again = ablate.compare(first_release_run / "trials.csv", score=report.score).to_frame()
    figures = ["n", "before_estimate", "after_estimate", "change_low", "change_high", "change_p"]
    pd.testing.assert_frame_equal(again[figures], report.to_frame()[figures])


def test_it_keeps_the_score_and_sentences_that_it_was_saved_with(report):
    assert report.score == "probability"
    assert report.headline[1].startswith("P(experimental chosen) went from 0.515 to 0.513")
    assert with_answer(report) == report
    assert "the probability of choosing the experimental passage" in methods(report)
    assert "Fieller" not in methods(report)


def test_it_keeps_its_rewrites(first_release_run):
    assert sum(outcome.kept for outcome in RunFolder(first_release_run).outcomes()) == 338 + 222


def test_it_opens_in_the_terminal_with_no_price_for_named_local_judges(first_release_run):
    arguments = ["report", str(first_release_run), "--full"]
    shown = CliRunner().invoke(main, arguments, catch_exceptions=False).stdout
    assert ("Confounds" in shown, "price unknown" in shown) == (True, False)
