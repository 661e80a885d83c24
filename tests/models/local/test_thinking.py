"""Tiny models, taught to say a few replies, whose first token is not their answer."""

import pytest
import torch

from ablate.models.local import language_model, writing
from ablate.models.protocols import ChoiceRequest, GenerateRequest
from tests.models.local import tiny
from tests.models.local.tiny import in_order, open_folder, user

THOUGHT = "A dog was so wet"
FORMS = {
    "gpt_oss": "<|channel|>analysis<|message|>{}<|end|><|start|>assistant<|channel|>final<|message|>{}",
    "opens thinking": "{}</think>\n{}",
    "may think": "<think>{}</think>\n{}",
}
ANSWERS = {"Ben?": "B", "Ada?": "The soup", "Edit:": "Ben left"}


def ask(folder, *texts, **settings):
    requests = [ChoiceRequest(user(text), ("A", "B")) for text in texts]
    return in_order(open_folder(folder, **settings).choose(requests))


@pytest.fixture(scope="module", params=FORMS)
def thinker(request, tmp_path_factory):
    chat, folder = request.param, tmp_path_factory.mktemp("thinker")
    replies = {prompt: FORMS[chat].format(THOUGHT, answer) for prompt, answer in ANSWERS.items()}
    family = "gpt_oss" if chat == "gpt_oss" else "qwen3"
    tiny.save(family, folder, vocabulary=tiny.chat_tokenizer(chat), replies=replies)
    return folder


def test_a_judge_finishes_thinking_and_then_its_answer_is_read(thinker):
    read, unread = ask(thinker, "Ben?", "Ada?")
    assert (read.probabilities, read.method, read.thinking) == ({"A": 0, "B": 1}, "text", THOUGHT)
    assert (unread.probabilities, unread.problem, unread.text) == (None, "unreadable", "The soup")


def test_thinking_that_is_cut_off_is_unscored(thinker):
    (answer,) = ask(thinker, "Ben?", max_tokens=4)
    assert (answer.probabilities, answer.problem) == (None, "cut_off")


def test_replies_that_wait_for_memory_end_the_same(thinker, monkeypatch):
    together = ask(thinker, "Ben?", "Ada?")
    monkeypatch.setattr(writing, "_THINKING_HELD", 1)
    assert ask(thinker, "Ben?", "Ada?") == together


def test_a_writers_thinking_is_kept_apart_and_free_of_bans_and_of_its_room(thinker):
    request = GenerateRequest(user("Edit:"), 4, banned=("so",), draft="Ben so left")
    (answer,) = in_order(open_folder(thinker).generate([request]))
    assert (answer.text, answer.thinking, answer.problem) == ("Ben left", THOUGHT, None)


@pytest.mark.parametrize("chat", ["gpt_oss", "opens thinking"])
def test_first_token_scores_stored_for_a_model_that_always_thinks_are_not_reused(tmp_path, chat):
    tiny.save("llama", tmp_path, vocabulary=tiny.chat_tokenizer(chat))
    backend = open_folder(tmp_path)
    assert all(each["thinks"] for each in [backend.identity, *backend.equivalent_identities("choose")])


def test_letters_with_no_real_share_are_read_where_the_reply_gives_one_or_not_at_all(tmp_path, monkeypatch):
    tokenizer = tiny.tokenizer()
    model = tiny.save("llama", tmp_path, replies={"Ben?": "**B**", "Ada?": "The soup"})
    monkeypatch.setattr(writing, "_CANDIDATES", len(tokenizer))
    later, never = ask(tmp_path, "Ben?", "Ada?")
    stars = tokenizer("**", add_special_tokens=False, return_tensors="pt")["input_ids"]
    expected = tiny.plain_shares(
        model, tokenizer, torch.cat([tiny.plain_prompt(tokenizer, "Ben?"), stars], 1)
    )
    assert (later.text, later.method) == ("**B**", "probabilities")
    assert later.probabilities == pytest.approx(expected, abs=1e-3)
    assert (never.probabilities, never.problem) == (None, "unreadable")
    monkeypatch.setattr(language_model, "_LEAST_LETTER_MASS", 0)
    assert ask(tmp_path, "Ada?")[0].probabilities
