"""Gold answers and positions that a rewrite would falsify."""

import json
from functools import partial

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ablate
from ablate.items.nested import value_at
from ablate.rewriting.outcome import Outcome
from ablate.study.guards import guard_answers
from ablate.study.positions import Positions
from tests.items.test_item_set import read


def without(texts, cues=("very ", "gently ", "roughly ", " in 1987")):
    for cue in cues:
        texts = {name: text.replace(cue, "") for name, text in texts.items()}
    return texts


def reasons(rows, **columns):
    """For each item, why it needs its cue, if it does."""
    items = read(rows, **columns).items
    outcomes = [
        Outcome(i.id, "ablated", "ablated", i.texts, new)
        if (new := without(i.texts)) != i.texts
        else Outcome(i.id, "ablated", "no_cues", i.texts)
        for i in items
    ]
    guarded = guard_answers(items, outcomes)
    assert all(bool(outcome.reasons) == (outcome.status == "needs_cue") for outcome in guarded)
    return ["; ".join(outcome.reasons) for outcome in guarded]


def moved(rows, **columns):
    items = read(rows, **columns).items
    positions = Positions(items)
    return [{".".join(k): n for k, n in positions.moved(item, without(item.texts)).items()} for item in items]


def test_an_items_texts_become_the_same():
    rows = [
        {"a": "She gently shut it.", "b": "She roughly shut it", "label": "no"},
        {"a": "She gently shut it.", "b": "She opened it.", "label": "no"},
        {"a": "It is very hot.", "b": "It is very hot.", "label": "yes"},
        {"a": "It is roughly 2 + 3.", "b": "It is 2 - 3.", "label": "no"},
    ]
    assert reasons(rows, text=["a", "b"]) == ["a and b become the same", "", "", ""]


def test_two_items_become_the_same_with_different_answers():
    labelled = {
        "He gently woke her.": "kind",
        "He roughly woke her.": "unkind",
        "The tea is very hot.": "danger",
        "The tea is hot.": "safe",
        "She gently sang.": "kind",
        "She very gently sang.": "kind",
    }
    found = reasons([{"text": text, "label": label} for text, label in labelled.items()])
    assert [bool(reason) for reason in found] == [True, True, True, False, False, False]
    assert "same as item '2'" in found[0]


def test_twins_that_disagreed_before_or_offer_other_choices_stay():
    assert reasons([{"text": "It is very hot.", "label": label} for label in ("yes", "no")]) == ["", ""]
    rows = [{"text": f"Who {how} won?", "choices": [who, "Bo"], "label": who} for how, who in WINNERS]
    assert reasons(rows) == ["", ""]


WINNERS = [("gently", "Al"), ("roughly", "Cy")]


@pytest.mark.parametrize(("column", "wrap"), [("label", str), ("answer", str), ("answers", lambda a: [a])])
def test_an_answer_that_stood_in_the_passage_is_gone(column, wrap):
    rows = [{"text": "Ida built the very tall dam in 1987.", column: wrap(answer)} for answer in ANSWERS]
    assert [bool(reason) for reason in reasons(rows)] == [True, True, False, False]


ANSWERS = ("1987", "the very tall dam", "ida", "198")


def test_a_class_or_another_column_that_names_a_cue_is_no_answer():
    rows = [{"text": f"Soup {n} is very hot.", "label": "very", "cue": "very hot"} for n in range(3)]
    assert reasons(rows) == ["", "", ""]


def test_offsets_follow_the_edit_in_the_text_that_they_point_into():
    context = "A very shy boy met a very old owl."
    answers = {"text": ["owl", "boy"], "answer_start": [30, 11], "answer_end": [33, 14]}
    row = {"idx": 2, "q": "Who was very wise?", "context": context, "answers": answers}
    assert moved([row], text=["q", "context"]) == [
        {
            "answers.answer_start.0": 20,
            "answers.answer_start.1": 6,
            "answers.answer_end.0": 23,
            "answers.answer_end.1": 9,
        }
    ]


@pytest.mark.parametrize("first", [0, 1])
def test_word_indices_follow_the_edit(first):
    row = {"text": 'The very old cat said "it" hurt.', "span_text": "it", "span_index": 5 + first, "idx": 0}
    assert moved([row]) == [{"span_index": 4 + first}]


def test_offsets_with_no_quotation_beside_them_are_known_by_the_edges_of_words():
    texts = ["A very big dog.", "The very small bird.", "Those very grey wolves."]
    rows = [
        {"text": t, "span": [t.rindex(" ") + 1, len(t) - 1], "start_age": 3 + n} for n, t in enumerate(texts)
    ]
    assert moved(rows) == [{"span.0": r["span"][0] - 5, "span.1": r["span"][1] - 5} for r in rows]


def test_a_position_whose_words_were_edited_leaves_the_item_out():
    row = {"text": "It fell in 1987, as 1987 ended.", "mention": "1987", "offset": 11}
    assert reasons([row]) == ["offset points at words that were edited"]


@given(st.lists(st.sampled_from(["very ", "the ", "cat ", "owl, ", "né ", "\n"]), max_size=6), st.data())
def test_an_offset_still_points_at_its_answer(before, data):
    after = data.draw(st.lists(st.sampled_from([" very ", " the", " cat"]), max_size=3))
    start = len("".join(before))
    row = {"text": "".join([*before, "Max", *after]), "answer": json.dumps({"text": "Max", "start": start})}
    assert moved([row])[0].get("answer.start", start) == without(row)["text"].index("Max")


def test_a_span_of_words_follows_at_both_ends():
    row = {"text": "A very shy boy met (old Tom).", "mention": "old Tom", "start": 5, "end": 7}
    assert moved([row]) == [{"start": 4, "end": 6}]


def test_twins_are_told_by_a_column_of_answers_that_was_not_named():
    assert all(reasons([{"text": f"He {how} won.", "answer": who} for how, who in WINNERS]))


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".parquet", ".xlsx"])
def test_a_study_moves_offsets_and_leaves_out_what_needs_its_cue(tmp_path, quick_checks, suffix):
    text = "The very old man ate soup."
    frame = pd.DataFrame({"text": text, "label": ["soup", "very old"], "answer_start": [21, 4]})
    frame["answers"] = [{"offsets": [start]} for start in frame["answer_start"]]
    save, load = {
        ".jsonl": (partial(frame.to_json, orient="records", lines=True), partial(pd.read_json, lines=True)),
        ".csv": (partial(frame.to_csv, index=False), pd.read_csv),
        ".parquet": (frame.to_parquet, pd.read_parquet),
        ".xlsx": (partial(frame.to_excel, index=False), pd.read_excel),
    }[suffix]
    save(tmp_path / f"set{suffix}")
    out = tmp_path / "run"
    options = {"rewriter": "rules", "checks": quick_checks, "cues": "intensity", "out": out}
    report = ablate.run(tmp_path / f"set{suffix}", judge=lambda text: "soup", **options)
    for name, expected in (("ablated", ("The old man ate soup.", 16)), ("original", (text, 21))):
        ((written, _, start, nested),) = load(out / f"{name}{suffix}").to_numpy()
        assert (written, start) == expected
        assert value_at(nested, ("offsets", "0")) == start
    assert (report.funnel[0].ablated, report.funnel[0].needs_cue) == (1, 1)
    assert (report.effects[0].n, ablate.report(out).funnel) == (1, report.funnel)
    assert "1 item whose gold answer was judged to rest on a cue" in (out / "report.html").read_text()
    assert "| `needs_cue` | 1 |" in (out / "DATA_CARD.md").read_text()
