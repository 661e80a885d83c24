"""Cues in answer choices, a pair's context, and labels that raters correct."""

import json
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import ablate
from ablate.reporting.methods import methods

OLD, NEW = "The tea is very hot.", "The tea is hot."
OTHER = "The cup fell."
FORMS = [
    (lambda t: {"choices": [OTHER, t], "label": t}, {}),
    (lambda t: {"choices": {"A": OTHER, "B": t}, "label": "B"}, {}),
    (lambda t: {"choices": {"text": [OTHER, t], "label": ["A", "B"]}, "label": "B"}, {}),
    (lambda t: {"q": {"all": [{"text": OTHER}, {"text": t}]}, "label": "B"}, {"choices": "q.all"}),
    (lambda t: {"choices": {OTHER: 0, t: 1}, "label": [t]}, {}),
    (lambda t: {"a": OTHER, "b": t, "label": 2}, {"choices": ["a", "b"]}),
]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def about_tea(text, choices):
    assert text == "She winced very hard. Why?"
    return next(choice for choice in choices if "tea" in choice)


@pytest.mark.parametrize(("form", "columns"), FORMS)
def test_choices_are_rewritten_in_their_own_shape(form, columns):
    rows = [{"text": "She winced very hard. Why?", **form(OLD)}]
    columns = columns | {"ablate": "choices"}
    report = ablate.run(rows, columns=columns, rewriter="rules", judge=about_tea, out="run")
    assert json.loads(Path("run/ablated.jsonl").read_text()) == rows[0] | form(NEW)
    assert json.loads(Path("run/original.jsonl").read_text()) == rows[0]
    assert (report.effects[0].before.estimate, report.effects[0].after.estimate) == (1, 1)


@pytest.mark.parametrize("name", ["set.csv", "set.parquet"])
def test_choices_that_become_the_same_or_differ_in_number(name):
    rows = [
        {"text": "Why did she wince?", "choices": [OLD, NEW], "label": "A"},
        {"text": "Why was he very glad?", "choices": [OLD, OTHER, "It rained."], "label": "A"},
        {"text": "Why did it spill?", "choices": [OTHER, OLD], "label": "A"},
    ]
    getattr(pd.DataFrame(rows), f"to_{name[4:]}")(name, index=False)
    report = ablate.rewrite(name, columns={"ablate": ["text", "choices"]}, rewriter="rules", out="run")
    assert report.funnel[0].needs_cue == 1
    ablated = ablate.ablated_items("run")
    assert ablated["text"].tolist() == ["Why was he glad?", "Why did it spill?"]
    assert list(map(str, ablated["choices"])) == [str([NEW, OTHER, "It rained."]), str([OTHER, NEW])]
    assert ablate.discover("run").items == 2


def test_the_judge_sees_the_context_also_with_prompts_of_ones_own():
    rows = [{"ask": "Is {it} very hot?", "control": OTHER, "experimental": OLD}]
    options = {"columns": {"context": "ask"}, "question": "Which is better?"}
    seen = []
    ablate.run(rows, judge=lambda a, b, context: seen.append(context), rewriter="rules", out="run", **options)
    assert seen == ["Is {it} very hot?"] * 4
    assert ablate.ablated_items("run").to_dict("records") == [rows[0] | {"experimental": NEW}]
    assert ablate.judge(rows, judge=lambda first, second: "A", **options).effects[0].n == 1
    Path("own.toml").write_text('format_version = 1\n[judge]\npair = "{first} or {second}?"')
    planned = ablate.estimate(
        rows, "judge", judge="openai:m@http://127.0.0.1:9", prompts="own.toml", **options
    )
    assert f"Is {{it}} very hot?\\n\\n{OLD} or {OTHER}?" in repr(planned.requests)
    with pytest.raises(ablate.InputError, match="for pairs"):
        ablate.flag([{"text": OLD, "ask": "?"}], columns={"context": "ask"})


def test_a_list_of_words_is_a_lexicon():
    flags = ablate.flag(
        text="The green hall is a bit odd at noon.", words=["green", "a bit"], default_lexicon=False
    )
    assert [cue.text for cue in flags[0].cues] == ["green", "a bit"]


def rate(**answers):
    book = openpyxl.load_workbook(ablate.review("run"))
    header = [cell.value for cell in book.active[1]]
    for column, answer in {"faithful": "yes", **answers}.items():
        book.active.cell(2, header.index(column.replace("_", " ")) + 1, answer)
    book.save("run/review.xlsx")
    return "run/review.xlsx"


@pytest.mark.parametrize(
    ("old", "typed", "new"),
    [
        ({"label": 0}, "1", {"label": 1}),
        ({"choices": ["bad", "fine"], "label": "(A)"}, "Fine", {"label": "(B)"}),
        ({"choices": ["bad", "fine"], "label": "bad"}, "fine", {"label": "fine"}),
        ({"choices": ["bad", "fine"], "label": 0}, "fine", {"label": 1}),
        ({"choices": {"bad": 1, "fine": 0}}, "fine", {"choices": {"bad": 0, "fine": 1}}),
    ],
)
def test_a_corrected_label_is_scored_and_written_as_the_file_has_them(old, typed, new):
    def judge(text, choices=(0, 1)):
        return choices["very" not in text]

    rows = [{"text": OLD, **old}, {"text": OTHER, **old, **new}]
    options = {"rewriter": "rules", "judge": judge, "out": "run"}
    assert ablate.run(rows, **options).flips
    report = ablate.run(rows, ratings=rate(corrected_label=typed), **options)
    assert (report.effects[0].n, report.flips) == (1, ())
    assert json.loads(Path("run/ablated.jsonl").read_text()) == {"text": NEW, **old, **new}
    assert json.loads(Path("run/original.jsonl").read_text()) == rows[0]
    assert "no longer held in 100% of 1 rated rewrite" in methods(report)


def test_a_corrected_label_must_be_one_of_the_sets():
    ablate.rewrite(
        [{"text": OLD, "label": "bad"}, {"text": OTHER, "label": "ok"}], rewriter="rules", out="run"
    )
    with pytest.raises(ablate.InputError, match=r"row 2.*'good'.*'bad', 'ok'"):
        ablate.read_ratings("run", rate(corrected_label="good"))
