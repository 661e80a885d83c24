"""The stored reference studies open, follow from their trials, and are quoted rightly."""

from pathlib import Path

import pandas as pd
import pytest

import ablate
from ablate.study.run_folder import RunFolder
from ablate.study.settings import read_study

ROOT = Path(__file__).parent.parent
FOLDERS = {"local models": ROOT / "reports", "capable LLM": ROOT / "reports" / "capable"}
PAGE = (ROOT / "reports" / "README.md").read_text()

pytestmark = pytest.mark.parametrize("name", FOLDERS)


def test_its_effects_follow_from_its_trials(name):
    stored, again = ablate.report(FOLDERS[name]), ablate.compare(FOLDERS[name] / "trials.csv")
    figures = ["n", "before_estimate", "after_estimate", "change_low", "change_high", "change_p"]
    pd.testing.assert_frame_equal(again.to_frame()[figures], stored.to_frame()[figures])


def test_its_study_file_is_the_one_that_was_run(name):
    settings = read_study(FOLDERS[name] / "study.toml", {}).stored("run")
    assert settings == RunFolder(FOLDERS[name]).info().settings


@pytest.mark.parametrize("score", ["preference", "choice"])
def test_the_findings_are_the_stored_ones(name, score):
    character, reader = ablate.compare(FOLDERS[name] / "trials.csv", score=score).pooled
    for e in (character, reader):
        move = f"{e.before.estimate:.2f} to {e.after.estimate:.2f}"
        left = f"{e.remaining.estimate:.0%} ({e.remaining.low:.0%} to {e.remaining.high:.0%})"
        assert f"| {name} | {e.question} | {e.n} | {move} | {left} | `{e.verdict}` |" in PAGE


def test_the_projects_readme_gives_what_remains(name):
    readme = (ROOT / "README.md").read_text()
    headline = readme.partition("- In the [reference study]")[2].partition("\n- ")[0]
    character, reader = (f"{effect.remaining.estimate:.0%}" for effect in ablate.report(FOLDERS[name]).pooled)
    assert reader in headline.partition(character)[2]


def test_the_labels_are_of_kept_items_and_counted_rightly(name):
    kept = {o.id for o in RunFolder(FOLDERS[name]).outcomes() if o.kept and o.arm == "ablated"}
    labels = pd.read_csv(FOLDERS[name] / "labels.csv")
    assert len(set(labels["id"]) & kept) == 60
    funnel, right = ablate.report(FOLDERS[name]).main_funnel, labels[["reader_1", "reader_2"]].eq("ok").sum()
    assert (
        f"| {name} | {funnel.kept} | {funnel.words_changed:.1f} | {' and '.join(map(str, right))} |" in PAGE
    )
