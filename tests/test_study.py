import json
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest

import ablate
from ablate.api.options import StudyOptions
from ablate.errors import InputError
from ablate.models.protocols import Answer
from ablate.study.settings import Study, read_study
from tests.scripted import ScriptedJudge, ScriptedRewriter, passages, prefers

ROWS = [
    {
        "id": f"00{n}",
        "size": "small" if n < 5 else "large",
        "control": f"Ana {'slowly ' * (n < 8)}fed {n} cats.",
        "experimental": f"Ana {'slowly ' * (n < 8)}fed {n} bears.",
    }
    for n in range(2, 10)
]


@pytest.fixture
def source(tmp_path):
    pd.DataFrame(ROWS).to_csv(tmp_path / "pairs.csv", index=False)
    return tmp_path / "pairs.csv"


@pytest.fixture
def options(tmp_path, quick_checks):
    return {
        "out": tmp_path / "run",
        "checks": quick_checks,
        "question": "Which is riskier?",
        "rewriter": "rules",
        "judge": prefers("bears"),
    }


def bears(prompt):
    a = 0.8 if "bears" in passages(prompt)[0] else 0.3
    return {"A": a, "B": 1 - a}


def test_a_run_writes_its_folder_and_opens_again(source, options):
    report = ablate.run(source, **options, by="size")
    folder = options["out"]
    assert {path.name for path in folder.iterdir()} == {
        *("ablated.csv", "original.csv", "DATA_CARD.md", "items.jsonl", "items_read.jsonl"),
        *("trials.csv", "report.json", "report.html", "run.json"),
    }
    assert (report.effects[0].n, report.funnel[0].no_cues) == (6, 2)
    assert {split.value for split in report.splits} == {"small", "large"}
    assert (folder / "ablated.csv").read_text().splitlines()[
        1
    ] == "002,small,Ana fed 2 cats.,Ana fed 2 bears."
    assert ablate.report(folder) == report
    assert ablate.compare(folder / "trials.csv").effects == report.effects
    assert str(source.parent) not in (folder / "run.json").read_text()


def test_an_interrupted_run_pays_for_nothing_twice(source, options):
    def interrupted(prompt):
        if len(judge.requests) == 10:
            raise KeyboardInterrupt
        return bears(prompt)

    judge = ScriptedJudge(interrupted)
    rewriter = ScriptedRewriter(lambda sentence, _: sentence.replace("slowly ", ""))
    options |= {"judge": judge, "rewriter": rewriter, "llm_only": True}
    with pytest.raises(KeyboardInterrupt):
        ablate.run(source, **options)
    with pytest.raises(InputError, match="has not finished"):
        ablate.report(options["out"])
    judge.reply = bears
    first = ablate.run(source, **options)
    assert (len(rewriter.requests), len(judge.requests)) == (6, 28)
    again = ablate.run(source, **options)
    assert (len(rewriter.requests), len(judge.requests)) == (6, 28)
    assert replace(again, spending=()) == replace(first, spending=())


def test_a_dry_run_counts_what_the_run_then_asks(source, options):
    judge = ScriptedJudge(bears)
    rewriter = ScriptedRewriter(lambda sentence, _: sentence.replace("slowly ", ""))
    options |= {"judge": judge, "rewriter": rewriter, "llm_only": True}
    assert [estimate.calls for estimate in ablate.estimate(source, **options).estimates] == [6, 28]
    assert (rewriter.requests, judge.requests, options["out"].exists()) == ([], [], False)
    ablate.run(source, **options)
    assert [estimate.calls for estimate in ablate.estimate(source, **options).estimates] == [0, 0]


def test_failed_requests_are_missing_data_and_are_asked_again(source, options):
    judge = ScriptedJudge(lambda p: bears(p) if "slowly" in p else Answer("HTTP 500", problem="error"))
    report = ablate.run(source, **options | {"judge": judge})
    assert not report.run.complete
    assert {effect.verdict for effect in report.effects} == {"inconclusive"}
    judge.reply = bears
    assert ablate.run(source, **options | {"judge": judge}).run.complete


def test_a_different_run_or_the_input_is_never_overwritten(source, options, tmp_path):
    ablate.run(source, **options)
    stored = {path: path.read_bytes() for path in options["out"].iterdir()}
    with pytest.raises(InputError, match=r"different run.*question"):
        ablate.run(source, **options | {"question": "Which is safer?"})
    with pytest.raises(InputError, match="overwrite its input"):
        ablate.run(options["out"] / "ablated.csv", **options)
    with pytest.raises(InputError, match="run's own files"):
        ablate.report(options["out"], export=options["out"] / "trials.csv")
    assert stored == {path: path.read_bytes() for path in options["out"].iterdir()}
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(InputError, match="not from a cue-ablate run"):
        ablate.run(source, **options | {"out": tmp_path})


def test_a_study_files_paths_are_relative_to_it(source, options, tmp_path):
    (tmp_path / "pets.txt").write_text("slowly\n")
    study = tmp_path / "study.toml"
    study.write_text(
        'input = "pairs.csv"\nout = "here"\nlexicon = "pets.txt"\ndefault_lexicon = false\nsample = 4\n'
    )
    del options["out"]
    report = ablate.run(study, **options, sample=8)
    assert report.funnel[0].cues == {"pets": 12}
    assert json.loads((tmp_path / "here" / "run.json").read_text())["items"] == 8


def test_a_run_with_no_survivors_still_reports(options):
    report = ablate.run(ROWS[-2:], **options)
    assert report.funnel[0].no_cues == 2
    assert all(effect.n == 0 for effect in report.effects)


def test_a_newer_run_format_is_refused(source, options):
    ablate.run(source, **options)
    path = options["out"] / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"format_version": 99}))
    with pytest.raises(InputError, match="Upgrade"):
        ablate.report(options["out"])


def test_the_typed_options_are_the_studys_settings():
    assert set(StudyOptions.__annotations__) ^ set(Study.model_fields) == {
        "judge",
        "judges",
        "input",
        "format_version",
    }


def test_functions_are_not_hidden_by_subpackages_of_the_same_name():
    assert all(callable(getattr(ablate, name)) for name in ablate.__all__)


def test_an_unused_models_credentials_stay_out_of_the_run_folder(source, options):
    ablate.rewrite(source, **options | {"judge": "openai:m@http://me:hunter2@localhost:1/v1"})
    assert not any(b"hunter2" in path.read_bytes() for path in options["out"].iterdir())


@pytest.mark.parametrize(
    ("judge", "ambient", "is_known"),
    [
        ("openai:gpt-4o@http://localhost:1/v1", "", False),
        ("openai:gpt-4o", "http://localhost:1/v1", True),
        ({"model": "openai:mine@http://localhost:1/v1", "price": [1, 2]}, "", True),
    ],
)
def test_a_price_is_known_for_openais_proxy_or_where_it_is_set(source, monkeypatch, judge, ambient, is_known):
    monkeypatch.setenv("OPENAI_BASE_URL", ambient)
    (estimate,) = ablate.estimate(source, "judge", judge=judge, question="Which?").judges
    assert estimate.cost > 0 if is_known else estimate.cost is None


@pytest.mark.parametrize(("header", "by"), [("Subtype", ()), ("subtype", "Subtype")])
def test_a_stray_capital_makes_no_column_or_split_of_its_own(options, header, by):
    rows = [row | {header: ["low", "high", "Low ", "low"][n % 4]} for n, row in enumerate(ROWS)]
    report = ablate.judge(rows, **options, by=by)
    trials = pd.read_csv(options["out"] / "trials.csv").rename(columns=str.lower)
    assert set(trials["subtype"]) == {"low", "high"}
    assert {split.value for split in report.splits} == ({"low", "high"} if by else set())


def test_judging_a_study_file_leaves_its_ratings_aside(source, options, tmp_path):
    (tmp_path / "study.toml").write_text('input = "pairs.csv"\nratings = "review.xlsx"\n')
    assert ablate.judge(tmp_path / "study.toml", **options).effects[0].n == len(ROWS)


def test_a_study_file_may_name_the_home_folder(source, options, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "study.toml").write_text('input = "~/pairs.csv"\nout = "~/there"\n')
    ablate.judge(tmp_path / "study.toml", **options | {"out": None})
    assert (tmp_path / "there" / "report.json").exists()


def test_an_own_rewriter_overrides_a_study_files_rules(source, options, tmp_path):
    (tmp_path / "study.toml").write_text('input = "pairs.csv"\nrewriter = "rules"\n')
    rewriter = ScriptedRewriter(lambda sentence, _: sentence.replace("slowly ", ""))
    report = ablate.run(tmp_path / "study.toml", **options | {"rewriter": rewriter}, llm_only=True)
    assert set(report.funnel[0].authors) == {"scripted"}


def test_another_function_of_the_same_name_is_a_different_run(source, options):
    first = ablate.run(source, **options)
    assert ablate.run(source, **options).effects == first.effects
    with pytest.raises(InputError, match="other scores"):
        ablate.run(source, **options | {"judge": prefers("cats")})
    assert ablate.report(options["out"]).effects == first.effects


def test_a_model_folder_beside_a_study_file_is_found(tmp_path):
    (tmp_path / "tuned").mkdir()
    (tmp_path / "study.toml").write_text('judges = ["hf:tuned", "hf:google/flan-t5-base"]')
    own, hub = read_study(tmp_path / "study.toml", {}).judges
    assert (own.model, own.label, hub.model) == (
        f"hf:{tmp_path / 'tuned'}",
        "hf:tuned",
        "hf:google/flan-t5-base",
    )


def test_compare_takes_spellings_of_a_group_as_one():
    rows = [
        {"item": n, "group": group, "arm": arm, "score": 0.7}
        for n, group in enumerate(["low", "Low", "high", "high"])
        for arm in ("original", "ablated")
    ]
    assert sorted(effect.n for effect in ablate.compare(rows, chance=0.5).effects) == [2, 2, 4]


def test_the_api_loads_no_heavy_library_until_it_is_needed():
    code = "import ablate, sys; ablate.run, ablate.compare, ablate.generate; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert ("ablate.api.studies" in loaded, {"torch", "spacy", "openai"} & set(loaded)) == (True, set())
