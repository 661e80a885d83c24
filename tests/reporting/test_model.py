import json
import subprocess
import sys
from dataclasses import dataclass, replace

import pytest

import ablate
from ablate.errors import InputError
from ablate.reporting.model import Report
from ablate.reporting.records import Records
from tests.reporting.studies import by_arm, prose, study


def test_json_loses_nothing(large, hostile):
    for report in (large.report, hostile.report):
        assert Report.from_json(report.to_json()) == report
        assert report.to_json().isascii()


def test_json_keeps_the_contract(large):
    effect = json.loads(large.report.to_json())["effects"][0]
    assert effect.keys() >= {"judge", "group", "question", "answers", "arm", "n", "verdict"}
    assert effect["before"].keys() >= {"estimate", "low", "high"} <= effect["after"].keys()
    assert effect["change"].keys() >= {"estimate", "low", "high", "p", "q"}


def test_a_cached_run_differs_only_in_spending():
    first, second = (study(by_arm(0.8, 0.6), calls=calls).report for calls in (10, 0))
    assert first.spending != second.spending
    assert replace(first, spending=()) == replace(second, spending=())


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("{", "damaged"),
        ("[]", "not a cue-ablate report"),
        ('{"format_version": 2}', "Upgrade"),
        ('{"format_version": 1, "effects": [{}]}', "damaged at effects.0.judge"),
    ],
)
def test_a_bad_file_gets_a_message(text, says):
    with pytest.raises(InputError, match=says):
        Report.from_json(text)


def test_showing_a_report_imports_nothing_heavy(large):
    code = (
        "import sys, rich; from ablate.reporting.model import Report\n"
        "from ablate.reporting.terminal import render\n"
        "rich.print(render(Report.from_json(sys.stdin.read()), full=True))\n"
        "assert not {'pandas', 'numpy', 'scipy', 'matplotlib', 'spacy'} & sys.modules.keys()"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], input=large.report.to_json().encode(), capture_output=True
    )
    assert done.returncode == 0, done.stderr


def test_tables_become_frames(large):
    report = large.report
    assert list(report.to_frame()["change_low"]) == [effect.change.low for effect in report.effects]
    assert "decisive" not in report.to_frame()
    assert report.to_frame("funnel").loc[0, ["items", "no_cues", "rejected"]].tolist() == [60, 5, 5]
    assert report.to_frame("confounds")["adjusted_estimate"].tolist() == [0.61]
    with pytest.raises(InputError, match="position_bias"):
        report.to_frame("bias")


def test_the_api_gives_a_report_that_shows_and_exports_itself(tmp_path):
    report = ablate.compare(study(by_arm(0.8, 0.6), items=10).trials)
    assert Report.from_json(report.to_json()) == report
    assert report.signature in report._repr_html_()
    report.export(tmp_path / "report.md")
    assert report.signature in (tmp_path / "report.md").read_text()


def test_records_show_as_a_table_of_text():
    @dataclass
    class Flagged:
        id: str
        text: str

    records = Records([Flagged("007", "<b>soon</b>")])
    assert records.to_frame().to_dict("records") == [{"id": "007", "text": "<b>soon</b>"}]
    assert "<td>&lt;b&gt;soon&lt;/b&gt;</td>" in records._repr_html_()


def test_the_cue_and_items_that_carry_the_change_come_first():
    def score(trial):
        lost = trial["arm"] == "ablated" and trial["index"] % 4 == 1
        return 0.8 - lost * (0.5 if trial["index"] == 9 else 0.3)

    report = study(score, noise=0).report
    [cue] = report.moved_cues
    assert (cue.cue, cue.items, cue.change) == ("suddenly", 25, pytest.approx(-0.308))
    assert (report.moved_items[0].id, report.moved_items[0].after) == ("p9", pytest.approx(0.3))
    assert "p9: 0.80 to 0.30 experimental Mara [-suddenly-] opened locker9" in prose(report, full=True)


def test_a_judges_missing_score_moves_no_item():
    def score(trial):
        if trial["judge"] == "high":
            return None if (trial["arm"], trial["index"], trial["order"]) == ("ablated", 0, "first") else 0.9
        return 0.6

    assert study(score, judges=("high", "low"), noise=0).report.moved_items == ()


def test_flipped_items_are_listed():
    wrong = {("ablated", 1), ("ablated", 2), ("original", 3)}
    report = study(
        lambda trial: float((trial["arm"], trial["index"]) not in wrong), task="label", noise=0
    ).report
    assert "right to wrong: 2 items (p1 and p2). Flipped from wrong to right: 1 item (p3)" in prose(report)
    assert "Balanced accuracy went" in report.answer[1]
