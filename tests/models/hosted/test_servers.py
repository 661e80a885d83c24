"""What particular servers are known to do."""

import pytest

from ablate.models.cache import Cache, answer_key
from ablate.models.hosted.dialect import Dialect
from ablate.models.hosted.endpoint import Endpoint
from ablate.models.protocols import Answer, ChoiceRequest, GenerateRequest, Message
from ablate.models.reading import one_method
from ablate.models.settings import ModelSettings
from tests.models.hosted.asking import choose, letters, open_model, questions
from tests.models.scripted_server import completion, error, prompt_of

SENTENCE = "The ferry left the harbour in the rain. "


def long_question(sentences):
    return ChoiceRequest((Message("user", SENTENCE * sentences),), ("A", "B"))


@pytest.mark.parametrize(
    ("sentences", "read", "fingerprint", "problem"),
    [
        (900, 4096, None, "too_long"),
        (500, 2050, None, "too_long"),
        (470, 4096, "fp_ollama", "too_long"),
        (440, 3990, "fp_ollama", None),
        (455, 4096, None, None),
    ],
)
def test_a_prompt_that_the_server_cut_is_unscored_until_it_has_room(
    server, sentences, read, fingerprint, problem
):
    server.script = lambda body: completion("A", usage=(read, 1)) | {"system_fingerprint": fingerprint}
    assert open_model(server).ask("choose", [long_question(sentences)], "")[0].problem == problem
    server.script = lambda body: completion("B", usage=(9 * sentences, 1))
    assert letters(open_model(server).ask("choose", [long_question(sentences)], "")) == "AB"[bool(problem)]


@pytest.mark.parametrize(
    "stored",
    [
        Answer("A", {"A": 1, "B": 0}, method="text", input_tokens=4096),
        Answer("The", method="text", problem="cut_off", input_tokens=8100, output_tokens=6),
        Answer(method="text", thinking="Hm", problem="cut_off", input_tokens=8100, output_tokens=3000),
    ],
)
def test_a_cached_answer_that_the_servers_context_spoilt_is_replaced(server, stored):
    server.script = lambda body: completion("B", usage=(8100, 1))
    model, request = open_model(server), long_question(900)
    Cache().put(answer_key(model.backend.identity, "choose", request), stored)
    assert letters(model.ask("choose", [request], "") + model.ask("choose", [request], "")) == "BB"
    assert len(server.bodies) == 1


def test_gpt_oss_without_a_reasoning_parser_is_read_at_its_final_channel(server):
    server.script = lambda body: "analysisThe answer is A? No.assistantfinalB"
    (answer,) = choose(open_model(server))
    assert (letters([answer]), answer.thinking) == ("B", "The answer is A? No.")


@pytest.mark.parametrize("message", [{"message": {"content": "The answer is A"}}, {"message": None}, {}])
def test_geminis_content_filter_is_a_refusal_and_is_not_tried_again(server, message):
    server.script = lambda body: {
        "choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT", **message}]
    }
    assert (choose(open_model(server))[0].problem, len(server.bodies)) == ("refusal", 1)


@pytest.mark.parametrize("total", [356, 103])
def test_hidden_thinking_that_used_up_the_tokens_gets_room(server, total):
    usage = {"prompt_tokens": 100, "completion_tokens": 3, "total_tokens": total}
    cut_off = completion("The answer is", finish="length") | {"usage": usage}
    server.script = lambda body: cut_off if body["max_tokens"] == 256 else "B"
    assert letters(choose(open_model(server), 2)) == "BB"


@pytest.mark.parametrize(("text", "written"), [("The", 9), ("<think>Hm", 3000), ("Okay, so", 3000)])
def test_a_reply_cut_off_by_a_full_context_is_not_cached(server, text, written):
    server.script = lambda body: completion(
        text, finish="length", usage=(900, min(written, body["max_tokens"]))
    )
    assert choose(open_model(server))[0].problem == "cut_off"
    server.script = lambda body: "B"
    assert letters(choose(open_model(server))) == "B"


def test_one_wordy_reply_leaves_the_judge_on_probabilities(server):
    def script(body):
        if prompt_of(body) == "question 0":
            return completion("Okay, let us see", finish="length", usage=(100, body["max_tokens"]))
        return completion("B", top={"A": 0.3, "B": 0.7} if body.get("logprobs") else None)

    server.script = script
    model = open_model(server, {"concurrency": 1})
    wordy, *rest = one_method(choose(model, 3), ["AB"] * 3)
    assert wordy.problem == "cut_off"
    assert [answer.probabilities["B"] for answer in rest] == pytest.approx([0.7, 0.7])
    assert not any("thinks" in note for note in model.backend.notes)


@pytest.mark.parametrize(("settings", "sent"), [({}, [0, None]), ({"temperature": 0}, [0, 0])])
def test_a_model_that_thinks_is_not_held_to_greedy_decoding_unless_the_user_asks(server, settings, sent):
    server.script = lambda body: completion("B", reasoning="Hm.")
    model = open_model(server, {"concurrency": 1}, **settings)
    choose(model, 2)
    assert [body.get("temperature") for body in server.bodies] == sent
    assert any("sampled" in note for note in model.backend.notes) == (None in sent)


@pytest.mark.parametrize(
    ("host", "is_guarded"),
    [("eu.openrouter.ai", True), ("us.openrouter.ai", True), ("myopenrouter.ai", False)],
)
def test_openrouters_regional_hosts_are_held_to_one_provider(host, is_guarded):
    settings = ModelSettings(model=f"openai:a/b@https://{host}/api/v1")
    assert ("provider" in Dialect(settings, Endpoint(settings)).body(questions(1)[0], set())) is is_guarded


@pytest.mark.parametrize(
    "message", ["System role not supported", "Developer instruction is not enabled for m"]
)
def test_a_refused_system_message_opens_the_first_user_message(server, message):
    server.script = lambda body: error(400, message) if body["messages"][0]["role"] == "system" else "Done."
    turns = [("system", "Edit."), ("user", "That."), ("assistant", "Edited."), ("user", "This.")]
    request = GenerateRequest(tuple(Message(*turn) for turn in turns), 20)
    assert open_model(server).ask("generate", [request], "")[0].text == "Done."
    assert [turn["content"] for turn in server.bodies[-1]["messages"]] == [
        "Edit.\n\nThat.",
        "Edited.",
        "This.",
    ]


@pytest.mark.parametrize(
    "refusal",
    [
        error(
            413, "Request too large for model m on tokens per minute: Limit 8000", code="rate_limit_exceeded"
        ),
        error(400, "`max_tokens` must be less than or equal to `8192`"),
    ],
)
def test_too_large_a_token_limit_is_left_out_if_ours_and_is_an_error_if_the_users(server, refusal):
    server.script = lambda body: (
        refusal if body.get("max_tokens", 0) > 8192 else completion("B", reasoning="Hm")
    )
    assert letters(choose(open_model(server, {"concurrency": 1}), 2)) == "BB"
    assert choose(open_model(server, max_tokens=9000))[0].problem == "error"
    assert len(server.bodies) == 4


def test_worked_examples_are_sent_whole_to_a_server_that_gives_only_text(server):
    turns = [
        ("system", "Check."),
        ("user", "Same?\nA. no\nB. yes"),
        ("assistant", "A"),
        ("user", SENTENCE * 900),
    ]
    server.script = lambda body: completion("B", usage=None)
    request = ChoiceRequest(tuple(Message(*turn) for turn in turns), ("A", "B"))
    for _ in range(2):
        assert letters(open_model(server).ask("choose", [request], "")) == "B"
    assert [len(body["messages"]) for body in server.bodies] == [4]
