import json
import subprocess
import sys

import pytest
from click.testing import CliRunner

import ablate
from ablate.cli.main import main
from ablate.models.pool import ModelPool
from ablate.models.protocols import Answer
from tests.scripted import ScriptedJudge

PAIRS = "id,control,experimental\n" + "".join(
    f"p{n},Ana slowly fed {n} cats.,Ana fed {n} very large bears.\n" for n in range(2, 8)
)
JUDGED = ["--question", "Which?", "--judge", "hf:scripted"]


@pytest.fixture
def judge(monkeypatch):
    scripted = ScriptedJudge(lambda prompt: {"A": 0.6, "B": 0.4})
    monkeypatch.setattr(ModelPool, "_backend", lambda self, settings: scripted)
    return scripted


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pairs.csv").write_text(PAIRS)
    return lambda *arguments: CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture
def study(cli, judge, quick_checks):
    return lambda *more: cli(
        "run", "pairs.csv", *JUDGED, "--rewriter", "rules", "--checks", quick_checks, "--out", "run", *more
    )


def test_help_imports_nothing_heavy():
    code = "import sys, ablate.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"click", "pandas", "pydantic", "rich", "spacy", "torch"} & set(loaded) == {"click"}


def test_version():
    printed = subprocess.check_output([sys.executable, "-m", "ablate", "--version"], text=True)
    assert printed.strip() == f"cue-ablate {ablate.__version__}"


def test_flag_gives_offsets_and_keeps_text_as_text(cli):
    text = "[bold]She\x1b[2J left quickly."
    (cue,) = json.loads(cli("flag", "--text", text, "--json").stdout)["cues"]
    assert (text[cue["start"] : cue["end"]], cue["category"]) == ("quickly", "temporal.speed")
    assert "[bold]She\\x1b[2J left [quickly]." in cli("flag", "--text", text).stdout


def test_flag_shows_how_cues_fall_between_the_sides(cli):
    assert "picks the experimental side 100%" in cli("flag", "pairs.csv", "--cues", "intensity").stdout


def test_failed_checks_are_a_result_and_no_error(cli, tmp_path, quick_checks):
    (tmp_path / "rows.csv").write_text("original,rewrite\nAna quickly left.,Ana left.\nAna quickly left.,\n")
    result = cli("check", "rows.csv", "--checks", quick_checks, "--json")
    assert result.exit_code == 0
    assert [json.loads(line)["passed"] for line in result.stdout.splitlines()] == [True, False]
    assert "1 of 2 rewrites pass" in cli("check", "rows.csv", "--checks", quick_checks).stdout


def test_check_reads_no_column_that_it_does_not_use(cli, tmp_path, quick_checks):
    rows = "original,rewrite,group,label\nAna quickly left.,Ana left.,a,\nBo soon ate.,Bo ate.,,good\n"
    (tmp_path / "rows.csv").write_text(rows)
    assert "2 of 2 rewrites pass" in cli("check", "rows.csv", "--checks", quick_checks).stdout


def test_run_report_and_compare_print_the_same_effects(cli, study, tmp_path):
    printed = json.loads(study("--json").stdout)
    assert printed == json.loads((tmp_path / "run" / "report.json").read_text())
    assert json.loads(cli("report", "run", "--json").stdout) == printed
    assert json.loads(cli("compare", "run/trials.csv", "--json").stdout)["effects"] == printed["effects"]
    assert all(word in cli("report", "run").stdout.lower() for word in ("before", "after", "change"))


def test_failed_requests_end_in_status_1(study, judge):
    judge.reply = lambda prompt: Answer("HTTP 500", problem="error")
    result = study()
    assert (result.exit_code, "same command again" in result.stderr) == (1, True)


def test_a_run_without_one_readable_answer_ends_in_status_1(study, cli, judge):
    judge.reply = lambda prompt: Answer("Hmm.", problem="unreadable")
    for result in (study(), cli("judge", "pairs.csv", *JUDGED, "--out", "judged")):
        assert (result.exit_code, "no item could be scored" in result.stderr) == (1, True)


def test_a_dry_run_prints_each_request_and_sends_none(cli, judge):
    lines = cli("judge", "pairs.csv", *JUDGED, "--answers", "2,4", "--dry-run", "--json").stdout.splitlines()
    assert (len(lines), judge.requests) == (24, [])
    assert json.loads(lines[0])["choices"] == ["A", "B"]
    assert "Which?" in json.loads(lines[0])["messages"][0]["content"]


def test_a_run_can_be_reviewed_and_analysed(cli, study, tmp_path):
    study()
    assert cli("review", "run").exit_code == 0
    assert "may hold ratings" in cli("review", "run").stderr
    assert cli("analyze", "humans", "run", "--export", "lists.csv").exit_code == 0
    assert "Which?" in (tmp_path / "lists.csv").read_text()
    assert "no thinking" in cli("analyze", "thinking", "run").stderr


def test_generate_never_replaces_other_data(cli, tmp_path):
    assert cli("generate", "--gold", "--out", "gold.csv").exit_code == 0
    assert len((tmp_path / "gold.csv").read_text().splitlines()) > 300
    assert cli("generate", "--gold", "--out", "pairs.csv").exit_code == 2
    assert (tmp_path / "pairs.csv").read_text() == PAIRS


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (None, JUDGED, "bad.csv"),
        ("id,left,right\n1,a,b\n", JUDGED, "--control"),
        (PAIRS + "p9,,Ana left.\n", JUDGED, "line 8"),
        (PAIRS + "p2,Ana ran.,Ana left.\n", JUDGED, "'p2'"),
        (PAIRS, ["--judge", "hf:scripted"], "--question"),
        (PAIRS, ["--question", "Which?", "--judge", "gpt-5"], "hf:NAME"),
        (PAIRS, [*JUDGED, "--answers", "3"], "2 or 4"),
        (PAIRS, [*JUDGED, "--cues", "colour"], "temporal"),
        (PAIRS, [*JUDGED, "--by", "age"], "'age'"),
        (PAIRS, [*JUDGED, "--rewriter", "rules", "--llm-only"], "needs an LLM"),
        (PAIRS, [*JUDGED, "--jugde", "x"], "--judge"),
    ],
)
def test_bad_input_gets_its_place_and_remedy_before_any_work(
    cli, judge, tmp_path, content, arguments, message
):
    if content:
        (tmp_path / "bad.csv").write_text(content)
    judge.generate = None
    result = cli("run", "bad.csv", "--out", "run", *arguments)
    assert (result.exit_code, result.stdout, judge.requests) == (2, "", [])
    assert message in result.stderr
    assert not (tmp_path / "run").exists()


def test_text_that_the_terminal_cannot_encode_is_spelt_out():
    result = CliRunner(charset="ascii").invoke(main, ["flag", "--text", "Zoë quickly fed the cats."])
    assert result.exit_code == 0
    assert r"Zo\xeb [quickly]" in result.output
