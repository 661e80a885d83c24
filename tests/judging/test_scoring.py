"""A run's score goes with its trials and its folder."""

import json
import zlib

import numpy as np
import pandas as pd
import pytest

import ablate
from ablate.stats.results import SCORES
from tests.scripted import ScriptedJudge

PAIRS = [{"control": f"Ana saw {n} cats.", "experimental": f"Ana saw {n} bears."} for n in range(2, 22)]


def judged(out, **options):
    def reply(prompt):
        letters = "ABCD" if "\nD. " in prompt else "AB"
        shares = np.random.default_rng(zlib.crc32(prompt.encode())).dirichlet(np.ones(len(letters)))
        return dict(zip(letters, shares.tolist(), strict=True))

    return ablate.judge(PAIRS, judge=ScriptedJudge(reply), question="Which?", out=out, **options)


@pytest.mark.parametrize("score", SCORES)
def test_comparing_a_runs_trials_reproduces_it(tmp_path, score):
    report = judged(tmp_path, answers="2,4", score=score)
    again = ablate.compare(tmp_path / "trials.csv")
    assert (again.score, again.effects) == (score, report.effects)
    assert f"score:{score}" in report.signature


def test_a_folder_keeps_its_score_until_another_is_asked_for(tmp_path):
    first = judged(tmp_path, score="probability")
    # As a run was stored before there was a choice of scores.
    info = json.loads((tmp_path / "run.json").read_text())
    del info["settings"]["score"]
    (tmp_path / "run.json").write_text(json.dumps(info))
    pd.read_csv(tmp_path / "trials.csv").drop(columns="scoring").to_csv(tmp_path / "trials.csv", index=False)
    assert judged(tmp_path).effects == first.effects
    assert judged(tmp_path, score="choice").score == judged(tmp_path).score == "choice"
    assert judged(None).score == "preference"
