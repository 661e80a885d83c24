"""Whatever is run, exported or killed, nothing that was saved is lost."""

import csv
import subprocess
import sys

import openpyxl
import pytest

import ablate
from ablate.errors import InputError, RunStopped
from ablate.models.protocols import Answer
from tests.scripted import ScriptedJudge, prefers

ROWS = [
    {"id": f"p{n}", "control": f"Ana fed {n} very big cats.", "experimental": f"Ana fed {n} very big bears."}
    for n in range(2, 6)
]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def judge(out):
    def judge(model=None, rows=ROWS, **options):
        return ablate.judge(rows, out=out, question="Which?", judge=model or prefers("bears"), **options)

    return judge


@pytest.fixture
def run(out, quick_checks):
    def run(model=None, rows=ROWS, **options):
        options |= {"out": out, "checks": quick_checks, "question": "Which?", "rewriter": "rules"}
        return ablate.run(rows, judge=model or prefers("bears"), **options)

    return run


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def vetoing_sheet(folder):
    """Faults one rewrite of the item with 3 animals."""
    path = ablate.review(folder, out=folder.parent / "rater.xlsx")
    book = openpyxl.load_workbook(path)
    header = [cell.value for cell in book.active[1]]
    for row in book.active.iter_rows(min_row=2):
        row[header.index("faithful")].value = "no" if "3" in row[header.index("rewrite")].value else "yes"
    book.save(path)
    return path


def test_a_second_run_is_refused_while_the_first_lives(judge, out):
    def starts_another(first, second):
        with pytest.raises(InputError, match="Another run is writing"):
            judge(prefers("cats"))
        return 1.0 if "bears" in first else 0.0

    assert judge(starts_another).effects[0].n == len(ROWS)
    assert {row["judge"] for row in csv.DictReader((out / "trials.csv").open())} == {"starts_another"}


def test_a_killed_run_does_not_block_the_next(judge, out):
    holding = (
        "import pathlib, sys; from ablate.study.run_folder import RunFolder\n"
        "with RunFolder(pathlib.Path(sys.argv[1])).locked(): print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", holding, out], **pipes) as other:
        other.stdout.readline()
        with pytest.raises(InputError, match="Another run is writing"):
            judge()
        other.kill()
    assert judge().run.complete


@pytest.mark.parametrize("answers_on", ["nothing", "very"])
def test_an_edited_function_never_blanks_saved_scores(run, out, answers_on):
    def judge(first, second):
        return prefers("bears")(first, second) if answers_on in first else None

    run()
    saved = contents(out)
    with pytest.raises(InputError, match="other scores"):
        run(judge)
    assert contents(out) == saved


def test_failed_requests_never_blank_saved_scores(judge, out, tmp_path, monkeypatch):
    judge(ScriptedJudge(lambda _: {"A": 0.9, "B": 0.1}))
    saved = contents(out)
    monkeypatch.setenv("CUE_ABLATE_CACHE", str(tmp_path / "empty"))
    with pytest.raises(RunStopped, match="left as it is"):
        judge(ScriptedJudge(lambda _: Answer("HTTP 500", problem="error")))
    assert contents(out) == saved


def test_vetoes_are_not_undone_by_a_run_without_the_sheets(run, out):
    run()
    sheet = vetoing_sheet(out)
    run(ratings=sheet)
    saved = contents(out)
    assert b"p3" not in saved["ablated.jsonl"]
    assert b"p2" in saved["ablated.jsonl"]
    with pytest.raises(InputError, match=r"rater\.xlsx.*--ratings again"):
        run()
    assert contents(out) == saved


def test_a_review_and_an_analysis_outlive_a_change_of_margin(run, out):
    thinks = ScriptedJudge(lambda _: Answer(probabilities={"A": 0.9, "B": 0.1}, thinking="Bears bite."))
    run(thinks)
    ablate.read_ratings(out, vetoing_sheet(out))
    added = ablate.analyze_thinking(out)
    again = run(thinks, margin=0.3)
    assert added.review
    assert (again.review, again.thinking) == (added.review, added.thinking)


@pytest.mark.parametrize("name", ["report.json", "items.jsonl", "trials.csv"])
def test_running_again_mends_a_truncated_file(run, out, name):
    run()
    whole = (out / name).read_bytes()
    (out / name).write_bytes(whole[:50])
    run()
    assert (out / name).read_bytes() == whole


def test_a_long_thought_is_read_back(judge, out):
    thought = Answer(probabilities={"A": 0.9, "B": 0.1}, thinking="Bears bite. " * 12_000)
    report = judge(ScriptedJudge(lambda _: thought), ROWS[:2])
    assert ablate.compare(out / "trials.csv").effects == report.effects
    assert ablate.analyze_thinking(out).thinking.cells


def test_ids_are_no_formulas_in_the_trials_and_read_back(judge, out):
    names = ["=1+1", "'=1+1", "@a", "-5"]
    rows = [row | {"id": name, "group": name, "+kind": name} for row, name in zip(ROWS, names, strict=True)]
    report = judge(rows=rows, by="+kind")
    header, *trials = csv.reader((out / "trials.csv").open(newline=""))
    assert {row[0] for row in trials} == {"'=1+1", "''=1+1", "'@a", "-5"}
    assert not [cell for row in (header, *trials) for cell in row if cell.startswith(("=", "@", "+"))]
    compared = ablate.compare(out / "trials.csv", by="+kind")
    assert (compared.effects, compared.splits) == (report.effects, report.splits)
    assert judge(rows=rows, by="+kind").effects == report.effects


@pytest.mark.parametrize("suffix", [".csv", ".json", ".md", ".tex", ".svg", ".pdf"])
def test_an_export_replaces_an_unchanged_export_and_no_other_file(judge, out, suffix):
    path = out.parent / f"mine{suffix}"
    ablate.judge(ROWS, out=out.parent / "other", question="Which?", judge=prefers("cats"))
    ablate.report(out.parent / "other", export=path)
    earlier = path.read_bytes()
    judge()
    ablate.report(out, export=path)
    assert path.read_bytes() != earlier
    for own in (b"my own work", earlier + b"\nmy notes"):
        path.write_bytes(own)
        with pytest.raises(InputError, match="not an earlier export"):
            ablate.report(out, export=path)
        assert path.read_bytes() == own


def test_a_foreign_row_is_counted_and_the_study_goes_on(run, out):
    french = "Nous avons attendu très longtemps à la gare."
    report = run(rows=[*ROWS, {"id": "f", "control": french, "experimental": french + " Quelle horreur."}])
    assert (report.run.items, report.run.set_aside) == (4, {"not in English": 1})
    assert "record 5" in report.cautions[0]
    assert "| set aside (not in English) | 1 |" in (out / "DATA_CARD.md").read_text()


def test_a_stray_spelling_makes_no_arm_of_its_own():
    arms = [(1, "Original."), (1, "ablated"), (2, "original"), (2, "ablated")]
    rows = [{"item": item, "arm": arm, "score": 1, "chance": 0.5} for item, arm in arms]
    assert [(effect.arm, effect.n) for effect in ablate.compare(rows, chance=0.5).effects] == [("ablated", 2)]


def test_a_category_cannot_replace_a_file_of_the_run(run, tmp_path):
    lexicon = tmp_path / "own.toml"
    lexicon.write_text('version = 1\n[[cues]]\ncategory = "items"\nwords = ["big"]\n')
    with pytest.raises(InputError, match=r"would replace items\.jsonl"):
        run(lexicon=lexicon, cues=["items", "intensity"], by_category=True)


def test_an_object_that_is_no_model_is_refused_by_name(judge):
    with pytest.raises(InputError, match=r"judges\.0"):
        judge(object())
