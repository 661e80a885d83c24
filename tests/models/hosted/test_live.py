import asyncio
import itertools
import signal
import time
from collections import Counter

import pytest

from ablate.errors import RunStopped
from ablate.models.cache import Cache
from ablate.models.hosted import live, pace
from tests.models.hosted.asking import by_parity, choose, letters, open_model, questions
from tests.models.scripted_server import HANG_UP, Http, ScriptedServer, completion, error, prompt_of


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(pace, "PROBE_AFTER", 0.1)
    monkeypatch.setattr(pace, "DEAD_AFTER", 1.5)
    monkeypatch.setattr(live, "GRACE", 0.1)


def test_requests_run_side_by_side_up_to_the_limit(server):
    full = asyncio.Event()

    async def script(body):
        if server.in_flight == 5:
            full.set()
        await full.wait()
        return by_parity(body)

    server.script, server.latency = script, 0.01
    assert letters(choose(open_model(server, {"concurrency": 5}), 30)) == "AB" * 15
    assert server.most_in_flight == 5


def test_works_inside_a_running_event_loop(server):
    async def notebook_cell():
        return choose(open_model(server), 2)

    assert letters(asyncio.run(notebook_cell())) == "AA"


@pytest.mark.parametrize(
    "failure",
    [
        error(500),
        error(408),
        HANG_UP,
        Http(502, "<html>Bad gateway</html>"),
        Http(200, "{"),
        Http(200, {"choices": None, "error": {"message": "Provider returned error", "code": 502}}),
        Http(200, {"choices": []}),
        completion("A", finish="error"),
    ],
)
def test_passing_failures_are_tried_again(server, failure):
    server.script = lambda body: failure if server.prompts.count(prompt_of(body)) < 3 else by_parity(body)
    assert letters(choose(open_model(server), 4)) == "ABAB"


@pytest.mark.parametrize(("failure", "tries"), [(error(500), live.TRIES), (error(400, "Odd input"), 1)])
def test_a_lasting_failure_is_an_error_that_is_not_cached(server, failure, tries):
    server.script = lambda body: failure if prompt_of(body) == "question 1" else "A"
    answers = choose(open_model(server), 3)
    assert [answer.problem for answer in answers] == [None, "error", None]
    assert f"HTTP {failure.status}" in answers[1].text
    assert server.prompts.count("question 1") == tries
    assert open_model(server).uncached("choose", questions(3)) == questions(3)[1:2]


def test_a_rate_limit_pauses_every_worker_and_loses_nothing(server):
    limited_at = []

    async def script(body):
        if prompt_of(body) == "question 0" and not limited_at:
            limited_at.append(time.monotonic())
            return error(429, "Slow down", {"Retry-After": "1"})
        while not limited_at:
            await asyncio.sleep(0.01)
        await asyncio.sleep(0.05)
        return by_parity(body)

    server.script = script
    assert letters(choose(open_model(server, {"concurrency": 8}), 24)) == "AB" * 12
    assert len(server.bodies) == 25
    assert min(server.times[8:]) >= limited_at[0] + 1


def test_rate_limits_use_up_no_tries(server):
    server.script = lambda body: (
        error(429, headers={"retry-after-ms": "1"}) if len(server.bodies) < 12 else "B"
    )
    assert letters(choose(open_model(server))) == "B"


@pytest.mark.parametrize(
    ("failure", "remedy"),
    [
        (error(401, "Incorrect API key"), "api_key_env"),
        (error(404, "The model does not exist", code="model_not_found"), "model's name"),
        (error(400, "scripted is not a valid model ID"), "model's name"),
        (error(429, "Check your plan", type="insufficient_quota"), "Add credit"),
        (Http(200, {"error": {"message": "Pay up", "code": 402}}), "Add credit"),
        (error(429, "Daily limit", {"Retry-After": "80000"}), "later"),
    ],
)
def test_what_no_retry_can_mend_stops_the_run_at_once(server, failure, remedy):
    server.script = lambda body: failure
    with pytest.raises(RunStopped, match=remedy):
        choose(open_model(server, {"concurrency": 4}), 100)
    assert len(server.bodies) <= 4


def test_answers_in_flight_are_cached_when_a_run_stops(server):
    async def script(body):
        if prompt_of(body) == "question 3":
            return error(402)
        await asyncio.sleep(0.2)
        return "A"

    server.script = script
    with pytest.raises(RunStopped):
        choose(open_model(server), 4)
    assert open_model(server).count_cached("choose", questions(4)) == 3


def test_a_server_that_was_never_there_stops_the_run():
    with ScriptedServer() as server:
        model = open_model(server)
    with pytest.raises(RunStopped, match="is not answering"):
        choose(model, 50)


@pytest.mark.parametrize("death", ["freezes", "hangs up", "leaves a gateway"])
def test_a_server_that_dies_stops_the_run_and_its_answers_are_kept(server, impatient, death):
    def script(body):
        if len(server.bodies) <= 3:
            return "A"
        server.is_frozen = death != "leaves a gateway"
        return {"freezes": asyncio.Event().wait, "hangs up": lambda: HANG_UP}.get(death, lambda: error(502))()

    server.script, server.latency = script, 0.01
    with pytest.raises(RunStopped, match="is not answering"):
        choose(open_model(server, {"concurrency": 1}), 500)
    assert open_model(server).count_cached("choose", questions(500)) == 3


def test_a_slow_server_is_not_taken_for_dead(server, impatient):
    server.latency = 2
    assert letters(choose(open_model(server))) == "A"
    assert len(server.bodies) == 1


def test_ctrl_c_between_receiving_and_caching_loses_nothing(server, monkeypatch):
    put, calls = Cache.put, itertools.count()

    def interrupted_put(cache, key, answer):
        if next(calls) == 0:
            signal.raise_signal(signal.SIGINT)
        return put(cache, key, answer)

    server.script = lambda body: "A" if prompt_of(body) == "question 0" else asyncio.Event().wait()
    monkeypatch.setattr(Cache, "put", interrupted_put)
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            choose(open_model(server), 100)
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    finally:
        signal.signal(signal.SIGINT, handler)
    assert open_model(server).count_cached("choose", questions(100)) == 1


def test_the_cache_key_holds_what_changes_an_answer_and_nothing_else(server, monkeypatch):
    monkeypatch.setenv("OWN_KEY", "secret")
    choose(open_model(server))
    choose(
        open_model(server, {"concurrency": 3, "batch": True}, name="x", api_key_env="OWN_KEY", temperature=0)
    )
    choose(open_model(server, model=f"{server.model}/"))
    assert len(server.bodies) == 1
    changes = [{"temperature": 1}, {"seed": 1}, {"max_tokens": 9}, {"extra": {"top_k": 1}}]
    for change in [*changes, {"model": f"openai:other@{server.url}"}]:
        choose(open_model(server, **change))
    assert Counter(server.prompts) == {"question 0": 6}
    with ScriptedServer(lambda body: "B") as elsewhere:
        assert letters(choose(open_model(elsewhere))) == "B"
