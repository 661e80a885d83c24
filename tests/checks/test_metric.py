import sys

import pytest

from ablate.checks.checker import Checker
from ablate.checks.profile import load_profile
from ablate.checks.result import Candidate
from ablate.errors import InputError

LENGTH_RATIO = """
import datasets
import evaluate


class LengthRatio(evaluate.Metric):
    def _info(self):
        text = datasets.Value("string")
        features = datasets.Features({"predictions": text, "references": text})
        return evaluate.MetricInfo(description="", citation="", features=features)

    def _compute(self, predictions, references, scale=1):
        return {"ratio": scale * len(predictions[0]) / len(references[0])}
"""


@pytest.fixture(autouse=True)
def offline_evaluate(tmp_path, monkeypatch):
    import evaluate.config

    monkeypatch.setattr(evaluate.config, "HF_EVALUATE_OFFLINE", True)
    monkeypatch.setattr(evaluate.config, "HF_METRICS_CACHE", tmp_path / "metrics")


def metric_profile(tmp_path, metric="length_ratio.py", score="ratio", better="higher"):
    (tmp_path / "length_ratio.py").write_text(LENGTH_RATIO)
    (tmp_path / "profile.toml").write_text(
        f"version = 1\n[checks.length]\ncheck = 'metric'\nmetric = '{tmp_path / metric}'\nscore = '{score}'\n"
        f"better = '{better}'\nthreshold = 60\noptions.scale = 100\n"
    )
    return load_profile(str(tmp_path / "profile.toml"))


def test_our_checks_load_as_a_metric(quick_checks):
    import evaluate

    from ablate.checks import metric

    scores = evaluate.load(metric.__file__).compute(
        references=["Ada quickly left.", "Ada soon left."],
        predictions=["Ada left.", "Ada soon left."],
        profile=quick_checks,
    )
    assert (scores["pass_rate"], scores["passed"]) == (0.5, [True, False])
    assert scores["pass_rate_by_check"]["cues"] == 0.5
    assert scores["reasons"] == [[], ["the cue 'soon' is left"]]


@pytest.mark.parametrize(("better", "passed"), [("higher", [True, False]), ("lower", [False, True])])
def test_any_metric_can_be_a_check(finder, pool, tmp_path, better, passed):
    checker = Checker(metric_profile(tmp_path, better=better), finder, pool)
    rows = checker.check([Candidate("Ada is in.", "Ada sat."), Candidate("Ada is in.", "Ada.")])
    assert [(result.name, result.value) for (result,) in rows] == [("length", 80), ("length", 40)]
    assert [result.passed for (result,) in rows] == passed


@pytest.mark.parametrize(
    ("setting", "message"), [({"score": "f1"}, "no score 'f1'.*ratio"), ({"metric": "lost.py"}, "Can't load")]
)
def test_a_wrong_metric_or_score_is_bad_input(finder, pool, tmp_path, setting, message):
    with pytest.raises(InputError, match=message):
        Checker(metric_profile(tmp_path, **setting), finder, pool).check([Candidate("Ada is in.", "Ada.")])


def test_a_missing_library_is_named_when_the_profile_loads(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "evaluate", None)
    with pytest.raises(InputError, match=r"pip install 'cue-ablate\[evaluate\]'"):
        metric_profile(tmp_path)
