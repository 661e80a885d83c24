from dataclasses import replace

import pytest

from ablate.errors import InputError, RunStopped
from ablate.models.cache import Cache, answer_key
from ablate.models.hosted.dialect import Dialect
from ablate.models.hosted.endpoint import Endpoint
from ablate.models.hosted.failures import Failure, Response
from ablate.models.protocols import Answer
from ablate.models.reading import one_method
from ablate.models.settings import ModelSettings
from tests.models.hosted.asking import choose, letters, open_model, questions
from tests.models.scripted_server import Http, completion, error, prompt_of


def test_logprobs_give_probabilities_and_the_text_is_kept(server):
    server.script = lambda body: completion("B", top={"B": 0.6, "A": 0.2, "The": 0.2})
    (answer,) = choose(open_model(server))
    assert (answer.method, answer.text, answer.input_tokens) == ("probabilities", "B", 100)
    assert answer.probabilities == pytest.approx({"A": 0.25, "B": 0.75})
    assert set(server.bodies[0]) == {
        "model",
        "messages",
        "max_tokens",
        "temperature",
        "logprobs",
        "top_logprobs",
    }


@pytest.mark.parametrize(
    ("reply", "thinking"),
    [
        (completion("Answer: **B**"), ""),
        (completion("B", top={"The": 0.5, "I": 0.3}), ""),
        (completion("B", usage=None), ""),
        (completion([{"type": "text", "text": "B"}]), ""),
        (completion("<think>Maybe A</think>\n\nB"), "Maybe A"),
        (completion("The answer is A.</think>B"), "The answer is A."),
        (completion("B", reasoning="Maybe A", top={"A": 0.9, "B": 0.1}), "Maybe A"),
        (completion("B", reasoning_content="Maybe A"), "Maybe A"),
    ],
)
def test_the_text_is_read_where_logprobs_are_missing_or_follow_thinking(server, reply, thinking):
    server.script = lambda body: reply
    (answer,) = choose(open_model(server))
    assert (answer.probabilities, answer.method, answer.thinking) == ({"A": 0, "B": 1}, "text", thinking)


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        (completion("A tough call.", top={"A": 0.7, "B": 0.2}), "unreadable"),
        (completion("Hmm", top={"Hmm": 0.7, "So": 0.2}), "unreadable"),
        (completion(""), "unreadable"),
        (completion(None), "unreadable"),
        (completion("<think>Maybe A", usage=(100, 16256)), "cut_off"),
        (completion(None, finish="length", usage=None), "cut_off"),
        (completion("The answer is A", finish="length", usage=(100, 256)), "cut_off"),
        (completion(None, refusal="No."), "refusal"),
        (completion("A", finish="content_filter"), "refusal"),
        (completion("I'm sorry, I can't help with that."), "refusal"),
        (error(403, "Your input was flagged for violence"), "refusal"),
    ],
)
def test_unusable_replies_are_unscored_and_not_bought_again(server, reply, problem):
    server.script = lambda body: reply
    (answer,) = choose(open_model(server))
    sent = len(server.bodies)
    assert (answer.problem, answer.probabilities) == (problem, None)
    assert choose(open_model(server)) == [answer]
    assert len(server.bodies) == sent


def test_a_prompt_past_the_context_is_unscored_until_the_server_has_room(server):
    server.script = lambda body: error(400, "This model's maximum context length is 4096 tokens")
    assert choose(open_model(server))[0].problem == "too_long"
    server.script = lambda body: "B"
    assert letters(choose(open_model(server))) == "B"


def test_one_answer_without_logprobs_puts_the_whole_judge_on_text(server):
    replies = [completion("B", top={"A": 0.7, "B": 0.3}), completion("Who knows"), completion("A")]
    server.script = lambda body: replies[int(prompt_of(body)[-1])]
    answers = choose(open_model(server), 3)
    assert one_method(answers[:2], ["AB"] * 2)[0] == answers[0]
    mixed = one_method(answers, ["AB"] * 3)
    assert [answer.method for answer in mixed] == ["text"] * 3
    assert [answer.probabilities for answer in mixed] == [{"A": 0, "B": 1}, None, {"A": 1, "B": 0}]


def refuse(parameter, message, status=400):
    return lambda body: error(status, message) if parameter in body else "B"


@pytest.mark.parametrize(
    ("parameter", "script"),
    [
        ("temperature", refuse("temperature", "Unsupported value: 'temperature' does not support 0.")),
        ("max_tokens", refuse("max_tokens", "'max_tokens' is not supported. Use 'max_completion_tokens'.")),
        ("logprobs", refuse("logprobs", "You are not allowed to request logprobs from this model", 403)),
        ("logprobs", refuse("logprobs", "No endpoints found that can handle the requested parameters.", 404)),
        (
            "seed",
            lambda body: Http(422, {"detail": "Unexpected fields: {'seed'}"}) if "seed" in body else "B",
        ),
        ("seed", lambda body: error(400, "Bad request", param="seed") if "seed" in body else "B"),
    ],
)
def test_a_refused_parameter_is_dropped_and_recorded_for_cached_runs_too(server, parameter, script):
    server.script = script
    model = open_model(server, {"concurrency": 2}, seed=1)
    assert letters(choose(model, 10)) == "B" * 10
    assert len(server.bodies) == 12
    (note,) = model.backend.notes
    assert f"refused {parameter}" in note
    assert open_model(server, seed=1).backend.notes == (note,)


def test_a_lower_limit_on_top_logprobs_keeps_the_probabilities(server):
    too_many = error(400, "top_logprobs must be less than or equal to 5")
    server.script = lambda body: (
        too_many if body["top_logprobs"] > 5 else completion("A", top={"A": 0.6, "B": 0.4})
    )
    assert choose(open_model(server))[0].probabilities["A"] == pytest.approx(0.6)


@pytest.mark.parametrize("unfinished", ["", "<think>Maybe A", "Okay, so the first passage"])
def test_a_model_that_thinks_gets_room_and_its_first_try_is_billed(server, unfinished):
    cut_off = completion(unfinished, finish="length", usage=(100, 256))
    server.script = lambda body: cut_off if body["max_tokens"] < 2000 else "Not A.</think>B"
    model = open_model(server, {"concurrency": 1})
    assert [(answer.text, answer.thinking) for answer in choose(model, 3)] == [("B", "Not A.")] * 3
    assert (len(server.bodies), model.usage.output_tokens) == (4, 259)


def test_room_for_thinking_yields_to_a_small_context(server):
    replies = {256: completion("", finish="length"), None: completion("B", reasoning="Hm.")}
    server.script = lambda body: replies.get(body.get("max_tokens"), error(400, "'max_tokens' is too large"))
    assert letters(choose(open_model(server), 2)) == "BB"


def test_the_users_token_limit_is_kept(server):
    server.script = lambda body: completion("", finish="length")
    assert choose(open_model(server, max_tokens=7))[0].problem == "cut_off"
    assert [body["max_tokens"] for body in server.bodies] == [7]


def test_each_repeat_is_its_own_sample(server):
    requests = [replace(questions(1)[0], repeat=repeat) for repeat in range(3)]
    open_model(server, temperature=0.8, seed=5, extra={"top_k": 4}).ask("choose", requests, "")
    sent = sorted((body["seed"], body["temperature"], body["top_k"]) for body in server.bodies)
    assert sent == [(5, 0.8, 4), (6, 0.8, 4), (7, 0.8, 4)]


def test_a_refused_extra_field_stops_the_run(server):
    server.script = refuse("top_k", "Unrecognized request argument supplied: top_k")
    with pytest.raises(RunStopped, match=r"refused top_k.*extra"):
        choose(open_model(server, extra={"top_k": 4}))


@pytest.mark.parametrize("name", ["n", "stream", "model", "seed", "max_completion_tokens"])
def test_extra_cannot_override_what_the_answers_rest_on(server, name):
    with pytest.raises(InputError, match=f"sets {name}"):
        open_model(server, extra={name: 2})


def test_openrouter_is_held_to_one_provider_and_to_our_parameters():
    settings = ModelSettings(
        model="openai:a/b@https://openrouter.ai/api/v1", extra={"provider": {"order": ["x"]}}
    )
    body = Dialect(settings, Endpoint(settings)).body(questions(1)[0], set())
    assert body["provider"] == {"order": ["x"], "require_parameters": True, "allow_fallbacks": False}


def test_a_providers_error_is_read_through_a_router():
    relayed = {"message": "Provider returned error", "metadata": {"raw": "The prompt is too long"}}
    assert Failure(Response(400, {"error": relayed})).kind == "too_long"


def test_a_rate_limit_that_links_to_billing_is_no_exhausted_quota():
    message = "Rate limit reached. Add a payment method on the billing page to raise it."
    assert Failure(Response(429, {"error": {"message": message}})).kind == "limited"


@pytest.mark.parametrize(
    ("stored", "expected"),
    [
        (Answer("She wrote that the answer is A.", {"A": 1, "B": 0}, method="text"), None),
        (Answer("She wrote that the answer is A.", {"A": 0.9, "B": 0.1}), None),
        (Answer('It ends "Answer: A".\nB', {"A": 0.9, "B": 0.1}), {"A": 0, "B": 1}),
        (Answer("analysisAnswer: A.assistantfinalB", {"A": 1, "B": 0}, method="text"), {"A": 0, "B": 1}),
        (Answer("B is correct.", method="text", problem="unreadable"), {"A": 0, "B": 1}),
        (Answer("Answer: B", {"A": 0.3, "B": 0.7}), {"A": 0.3, "B": 0.7}),
    ],
)
def test_a_cached_reply_is_read_anew_without_a_call(server, stored, expected):
    model = open_model(server)
    Cache().put(answer_key(model.backend.identity, "choose", questions(1)[0]), stored)
    assert (choose(model)[0].probabilities, server.bodies) == (expected, [])
