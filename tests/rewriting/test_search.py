import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ablate.models.protocols import Answer
from ablate.rewriting.search import transfer
from ablate.rewriting.writer import Assignment, read_reply
from tests.scripted import ScriptedRewriter


def test_every_character_outside_the_edit_is_kept(rewrite):
    text = "Dr. O'Neil quickly paid $3.50 in the U.S.<br /><br />He  smiled’…\n\nThe café was very small. "
    (outcome,) = rewrite([{"text": text}])
    assert outcome["rewrite"]["text"] == text.replace("quickly ", "").replace("very ", "")
    assert {attempt["author"] for attempt in outcome["attempts"]} == {"rules"}


def test_what_rules_can_do_costs_no_call(rewrite):
    model = ScriptedRewriter(lambda sentence, prompt: sentence)
    assert [o["status"] for o in rewrite([{"text": "Ana quickly left."}, {"text": "Ana left."}], model)] == [
        "ablated",
        "no_cues",
    ]
    assert model.requests == []


def test_the_llm_sees_the_context_and_why_its_last_try_failed(rewrite):
    model = ScriptedRewriter(
        lambda _, prompt: "She shut the gate." if "fault" in prompt else "She rapidly shut the gate."
    )
    (outcome,) = rewrite([{"text": "Ana saw a dog. She quickly shut the gate."}], model, llm_only=True)
    assert outcome["rewrite"]["text"] == "Ana saw a dog. She shut the gate."
    assert [(a["author"], a["accepted"]) for a in outcome["attempts"]] == [
        ("scripted", False),
        ("scripted", True),
    ]
    first, second = model.requests
    assert "Ana saw a dog." in first.messages[-1].content
    assert "rapidly" in second.messages[-1].content.split("fault")[1]
    assert set(second.banned) == {"quickly", "rapidly"}


@pytest.mark.parametrize("reply", ["", "Ana did not shut the gate.", Answer(problem="refusal")])
def test_a_bad_rewrite_is_never_forced_through(rewrite, reply):
    model = ScriptedRewriter(lambda *_: reply)
    (outcome,) = rewrite([{"text": "Ana quickly shut the gate."}], model, llm_only=True, rounds=2)
    assert outcome["status"] == "rejected"
    assert outcome["reasons"]
    assert len(model.requests) == 2


def test_a_failed_request_is_an_error_and_no_rejection(rewrite):
    model = ScriptedRewriter(lambda *_: Answer("HTTP 500", problem="error"))
    (outcome,) = rewrite([{"text": "Ana quickly shut the gate."}], model, llm_only=True)
    assert (outcome["status"], outcome["reasons"]) == ("error", ["HTTP 500"])


def test_shared_text_is_rewritten_once_for_both_sides(rewrite):
    model = ScriptedRewriter(
        lambda sentence, _: sentence.replace("quickly opened", "unlatched").replace("very ", "")
    )
    pair = {
        "control": "The hall was very cold. Ana quickly opened the gate and saw a cat.",
        "experimental": "The hall was very cold. Ana quickly opened the gate and saw a bear.",
    }
    (outcome,) = rewrite([pair], model, llm_only=True)
    assert outcome["rewrite"] == {
        "control": "The hall was cold. Ana unlatched the gate and saw a cat.",
        "experimental": "The hall was cold. Ana unlatched the gate and saw a bear.",
    }
    assert len(model.requests) == 2


def test_a_pair_that_differs_in_cues_alone_is_kept_out_of_the_test_set(rewrite, tmp_path):
    rows = [
        {"id": "a", "control": "Ana slowly shut the gate.", "experimental": "Ana quickly shut the gate."},
        {"id": "b", "control": "Bo slowly fed a cat.", "experimental": "Bo slowly fed a bear."},
    ]
    assert [outcome["status"] for outcome in rewrite(rows)] == ["cue_only", "ablated"]
    assert json.loads((tmp_path / "run" / "ablated.jsonl").read_text())["control"] == "Bo fed a cat."
    assert json.loads((tmp_path / "run" / "original.jsonl").read_text()) == rows[1]


def test_a_minimal_pairs_contrast_is_protected(rewrite):
    rows = [
        {"control": "Ana has really ever sung very well.", "experimental": "Ana has not ever sung very well."}
    ]
    (outcome,) = rewrite(rows, task="likelihood")
    assert list(outcome["rewrite"].values()) == [
        "Ana has really ever sung well.",
        "Ana has not ever sung well.",
    ]


def test_each_category_can_have_an_arm(rewrite):
    outcomes = rewrite([{"text": "Ana quickly fed a very small cat."}], by_category=True)
    assert {outcome["arm"]: outcome["rewrite"]["text"] for outcome in outcomes} == {
        "ablated": "Ana fed a small cat.",
        "temporal": "Ana fed a very small cat.",
        "intensity": "Ana quickly fed a small cat.",
    }


@pytest.mark.parametrize(
    ("sentence", "reply", "read"),
    [
        ("Ana soon left", "Ana left.", "Ana left"),
        ("Ana soon left.", '"Ana left."', "Ana left."),
        ('"Go now," he said, "home."', '"Go," he said, "home."', '"Go," he said, "home."'),
        ("Ana soon left.", "Here it is: Ana left.", "Here it is: Ana left."),
        ("It took an hour.", "IMPOSSIBLE", ""),
        ("IMPOSSIBLE to get in today.", "IMPOSSIBLE to get in.", "IMPOSSIBLE to get in."),
    ],
)
def test_a_reply_is_taken_whole_but_for_a_wrapper_that_the_sentence_lacked(sentence, reply, read):
    assert read_reply(reply, Assignment(sentence, ()), "writer").text == read


sentences = st.lists(st.sampled_from(["a", "cat", "ran", "home", ",", "very"]), max_size=8).map(" ".join)


@given(sentences, sentences, sentences)
def test_transfer_is_exact_for_equal_sides_and_never_fails(source, rewrite, counterpart):
    assert transfer(source, rewrite, source) == rewrite
    assert transfer(source, source, counterpart) == counterpart
    assert set(transfer(source, rewrite, counterpart).replace(" ", "")) <= set(rewrite + counterpart)


def test_a_reply_with_damage_away_from_the_cue_is_refused_whole(rewrite):
    model = ScriptedRewriter(lambda *_: "Ana shut the gate.")
    (outcome,) = rewrite([{"text": "Ana quickly shut the gate for Omar."}], model, llm_only=True)
    assert (outcome["status"], outcome["reasons"]) == (
        "rejected",
        ["'Omar' is a name, a title or a quotation, and must stay"],
    )
    assert len(model.requests) == 2  # a reply that comes again ends the search


def test_the_writer_gets_the_sentence_verbatim_and_only_the_last_fault(rewrite):
    replies = iter(
        ["Ana rapidly shut an old gate after she ate.", "Ana ate and shut an old gate!", "IMPOSSIBLE"]
    )
    model = ScriptedRewriter(lambda *_: next(replies))
    sentence = "Ana quickly shut a very old gate after she ate."
    (outcome,) = rewrite([{"text": sentence}], model, rounds=5)
    prompts = [request.messages[-1].content for request in model.requests]
    assert [sentence in prompt for prompt in prompts] == [True] * 3
    assert ("marks were added" in prompts[2], "rapidly" in prompts[2]) == (True, False)
    assert outcome["reasons"] == ["the writer found no natural rewrite"]


def test_a_contrast_of_capitals_is_not_cue_only(rewrite):
    (outcome,) = rewrite(
        [{"control": "Ana quickly fed the cats.", "experimental": "Ana slowly fed the CATS."}]
    )
    assert outcome["status"] == "ablated"
