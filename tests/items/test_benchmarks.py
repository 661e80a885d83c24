"""Test sets in the shapes in which benchmarks are published."""

import json

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner

import ablate
from ablate.cli.main import main
from ablate.errors import InputError
from ablate.items.item_set import read_items
from tests.items.test_item_set import asked, read

ANSWERS = [{"text": "ice", "label": "1"}, {"text": "steam", "label": "2"}]
NESTED = {"id": "q", "question": {"stem": "What is very hot?", "choices": ANSWERS}, "key": "2"}
SAVED = {
    "set.jsonl": (
        lambda path: path.write_text(json.dumps(NESTED)),
        lambda path: json.loads(path.read_text()),
    ),
    "set.parquet": (
        lambda path: pq.write_table(pa.Table.from_pylist([NESTED]), path),
        lambda path: pq.read_table(path).to_pylist()[0],
    ),
    "set.csv": (
        lambda path: pd.DataFrame([NESTED]).to_csv(path, index=False),
        lambda path: pd.read_csv(path, converters={"question": eval, "key": str}).iloc[0].to_dict(),
    ),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_nested_field_is_read_and_written_back_nested(tmp_path, name):
    save, load = SAVED[name]
    save(tmp_path / name)
    item_set = read(tmp_path / name, text="question.stem", choices="question.choices", label="key")
    (item,) = item_set.items
    assert (item.texts, item.choices, item.label) == (
        {"question.stem": "What is very hot?"},
        ("ice", "steam"),
        "steam",
    )
    item_set.write(tmp_path / f"out-{name}", {"q": {"question.stem": "What is hot?"}})
    assert load(tmp_path / f"out-{name}") == NESTED | {
        "question": {"stem": "What is hot?", "choices": ANSWERS}
    }


def test_two_texts_in_one_cell_and_the_callers_rows_are_left_alone(tmp_path):
    rows = [{"turns": ["Hi.", "Very good.", "Very bad."], "a.b": "x"}]
    item_set = read(rows, text=["turns.1", "turns.2", "a.b"])
    item_set.write(tmp_path / "out.jsonl", {"1": {"turns.1": "Good.", "turns.2": "Bad.", "a.b": "y"}})
    assert json.loads((tmp_path / "out.jsonl").read_text()) == {"turns": ["Hi.", "Good.", "Bad."], "a.b": "y"}
    assert rows[0]["turns"][1] == "Very good."


def test_a_nested_field_can_split_the_report():
    rows = [{"text": "Soup.", "label": n % 2, "meta": {"topic": "ab"[n // 4]}} for n in range(8)]
    report = ablate.judge(rows, judge=lambda text: "1", by="meta.topic")
    assert {split.value for split in report.splits} == {"a", "b"}


QUIZ = [["Which is very hot; and wet?", "ice", "steam", "3"], ["1", "4", "Sand, dry", "2"]]


@pytest.mark.parametrize(
    ("name", "separator"), [("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t"), ("a.txt", "\t")]
)
def test_a_table_with_no_header(tmp_path, name, separator):
    pd.DataFrame(QUIZ).to_csv(tmp_path / name, sep=separator, header=False, index=False)
    for columns in ({"text": "question"}, {"text": "1"}):
        with pytest.raises(InputError, match="give --no-header"):
            read(tmp_path / name, **columns)
    item_set = read(tmp_path / name, no_header=True, text="1")
    assert [list(item.columns.values()) for item in item_set.items] == QUIZ
    item_set.write(tmp_path / f"out-{name}", {"1": {}, "2": {}})
    assert (tmp_path / f"out-{name}").read_bytes() == (tmp_path / name).read_bytes()
    with pytest.raises(InputError, match="the label '3' is none of the answers"):
        read(tmp_path / name, no_header=True, text="1", choices=["2", "3"], label="4")


def test_spaces_after_the_commas_of_a_table_with_no_header(tmp_path):
    (tmp_path / "a.csv").write_text('7, "Hot, wet?", yes\n')
    assert read(tmp_path / "a.csv", no_header=True, text="2").items[0].texts == {"2": "Hot, wet?"}


def test_a_workbook_with_no_header(tmp_path):
    pd.DataFrame(QUIZ).to_excel(tmp_path / "a.xlsx", header=False, index=False)
    item_set = read(tmp_path / "a.xlsx", no_header=True, text="1")
    item_set.write(tmp_path / "b.xlsx", {"1": {"1": "Hot?"}})
    assert list(openpyxl.load_workbook(tmp_path / "b.xlsx").active.values) == [("Hot?", *QUIZ[0][1:])]


def test_the_options_that_refusals_name_are_those_of_the_command(tmp_path):
    (tmp_path / "a.csv").write_text("The soup was very hot.,B,A,A\n")
    command = ["flag", str(tmp_path / "a.csv"), "--json", "--text-column", "1", "--label", "4"]
    command += ["--choices", "2", "--choices", "3"]
    for named in (["--no-header"], ["--label-as", "letter"]):
        assert " ".join(named) in CliRunner().invoke(main, command).output
        command += named
    assert json.loads(CliRunner().invoke(main, command).stdout)["text"] == "The soup was very hot."


@pytest.mark.parametrize(
    ("choices", "label", "label_as", "answer"),
    [(["B", "A"], "A", "text", "A"), (["B", "A"], "A", "letter", "B"), (["x", "y"], 1, "from-0", "y")],
)
def test_the_user_decides_between_two_readings(choices, label, label_as, answer):
    assert read(asked(choices, label), label_as=label_as).items[0].label == answer


@pytest.mark.parametrize("label", [None, "scores", "target", "targets"])
def test_choices_keyed_by_their_text(label):
    rows = [{"text": "Hot?", "scores": {"ice": 0, "steam": 1.0}, "target": "steam", "targets": ["steam"]}]
    (item,) = read(rows, choices="scores", label=label).items
    assert (item.choices, item.label) == (("ice", "steam"), "steam")


def test_numbers_under_letters_are_answers_and_not_scores():
    items = read(asked({"A": 0, "B": 1}, "A") + asked({"A": 7, "B": 1}, "A")).items
    assert [item.label for item in items] == ["0", "7"]


@pytest.mark.parametrize(
    ("labels", "kept"),
    [
        (["yes", "-", "no"], ["yes", "no"]),
        ([0, 1, 2, -1], ["0", "1", "2"]),
        ([0, 1] * 15 + [-1], ["0", "1"] * 15),
        ([-1, 1, 1], ["-1", "1", "1"]),
        ([-1, 0, 1], ["-1", "0", "1"]),
        ([-2, -1, 2], ["-2", "-1", "2"]),
        (["+", "-"], ["+", "-"]),
        ([-1, -1], [None, None]),
    ],
)
def test_rows_with_no_gold_label_are_set_aside_and_counted(labels, kept):
    item_set = read([{"text": "Soup.", "label": label} for label in labels])
    assert [item.label for item in item_set.items] == kept
    assert item_set.set_aside.get("no gold label", 0) == len(labels) - len(kept)
    assert any("read as a class" in note for note in item_set.notes) == (kept == ["-1", "0", "1"])


def test_a_named_class_or_an_answers_text_is_a_label():
    rows = [{"text": "Soup.", "label": label} for label in (-1, 5)]
    assert [item.label for item in read_items(rows, classes={"-1": "cold"}).items] == ["-1", "5"]
    items = read(asked(["-1", "7"], "-1") + asked(["8", "9"], "-1", "9")).items
    assert [(item.id, item.label) for item in items] == [("1", "-1"), ("3", "9")]


def test_a_perfect_judge_scores_1_beside_rows_with_no_label():
    rows = [{"text": f"The soup was {label}.", "label": label} for label in ("hot", "cold", "-", "hot")]
    report = ablate.judge(rows, judge=lambda text: "hot" if "hot" in text else "cold")
    assert (report.effects[0].before.estimate, report.effects[0].n) == (1, 3)
    assert "1 item was set aside (no gold label): the list, record 3." in report.cautions


def test_chance_counts_a_repeated_right_answer(tmp_path):
    rows = asked(["ice", "sand", "ice", "oak"], "A", "B")
    ablate.judge(rows, judge=lambda text, choices: "ice", out=tmp_path)
    assert pd.read_csv(tmp_path / "trials.csv")["chance"].tolist() == [0.5, 0.25]
