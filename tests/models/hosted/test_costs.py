import pytest

from ablate.errors import InputError, RunStopped
from ablate.models.estimate import estimate
from ablate.models.hosted.prices import list_price
from ablate.models.pool import ModelPool
from ablate.models.settings import ModelSettings, Spending
from tests.models.hosted.asking import choose, open_model, questions
from tests.models.scripted_server import HANG_UP, completion


def test_the_address_decides_the_price_list():
    assert list_price("gpt-4o-mini", "https://api.openai.com/v1", None, 1000, 1000) > 0
    for address in ("http://localhost:8000/v1", "https://api.openai.com.example/v1"):
        assert list_price("gpt-4o-mini", address, None, 1000, 1000) is None


def test_an_estimate_needs_no_key_and_a_batch_is_half_price():
    live, batch = (
        estimate(ModelPool(Spending(batch=batch)).open("openai:gpt-4o-mini"), "choose", questions(10) * 2)
        for batch in (False, True)
    )
    assert (live.calls, live.cached) == (10, 0)
    whole = list_price(
        "gpt-4o-mini", "https://api.openai.com/v1", None, live.input_tokens, live.output_tokens
    )
    assert live.cost == pytest.approx(whole) == 2 * batch.cost


def test_an_estimate_leaves_out_the_cached_and_gives_no_price_that_it_lacks(server):
    choose(open_model(server), 3)
    found = estimate(open_model(server), "choose", questions(10))
    assert (found.calls, found.cached, found.cost, len(server.bodies)) == (7, 3, None, 3)


def test_a_model_on_this_machine_is_free():
    class Local:
        identity = None

    found = estimate(ModelPool().adopt("local", Local()), "choose", questions(2))
    assert (found.calls, found.cost) == (2, 0)


def test_a_cost_limit_needs_a_price(server):
    with pytest.raises(InputError, match=r"price .* is unknown"):
        open_model(server, {"max_cost": 1})


@pytest.mark.parametrize("batch", [False, True])
def test_models_share_one_limit_which_is_never_passed(server, priced, batch):
    server.script = lambda body: completion("A", usage=(10, 125))
    pool = ModelPool(Spending(max_cost=0.7 if batch else 1.01, batch=batch))
    first, second = (
        pool.open(ModelSettings(model=server.model, max_tokens=125, seed=seed)) for seed in (1, 2)
    )
    choose(first, 5)
    with pytest.raises(RunStopped, match="cost limit"):
        choose(second, 50)
    assert first.usage.cost + second.usage.cost == pytest.approx(0.625 if batch else 1)
    assert second.count_cached("choose", questions(50)) == 3


def test_a_limit_of_zero_allows_only_the_cache(server, priced):
    answers = choose(open_model(server))
    assert choose(open_model(server, {"max_cost": 0})) == answers
    with pytest.raises(RunStopped, match="cost limit"):
        choose(open_model(server, {"max_cost": 0}), 2)
    assert len(server.bodies) == 1


def test_calls_count_against_the_limit_when_the_server_gives_no_usage(server, priced):
    server.script = lambda body: completion("A", usage=None)
    model = open_model(server, {"max_cost": 0.3})
    with pytest.raises(RunStopped, match="cost limit"):
        choose(model, 50)
    assert model.usage.cost > 0
    assert "estimated" in model.backend.notes[0]


@pytest.mark.parametrize(
    "usage",
    [
        {
            "completion_tokens": 1,
            "total_tokens": 4011,
            "completion_tokens_details": {"reasoning_tokens": 4000},
        },
        {"completion_tokens": 1, "completion_tokens_details": {"reasoning_tokens": 4000}},
        {"completion_tokens": 1, "total_tokens": 4011},
        {
            "completion_tokens": 4001,
            "total_tokens": 4011,
            "completion_tokens_details": {"reasoning_tokens": 4000},
        },
    ],
    ids=["beside", "no total", "only in the total", "inside"],
)
def test_thinking_is_paid_for_once_wherever_the_server_counts_it(server, priced, usage):
    server.script = lambda body: completion("A") | {"usage": {"prompt_tokens": 10, **usage}}
    model = open_model(server, {"max_cost": 50})
    with pytest.raises(RunStopped, match="cost limit"):
        choose(model, 50)
    assert model.usage.cost == pytest.approx(4.001 * len(server.bodies))
    assert 0 < model.usage.cost <= 50


def test_the_limit_holds_when_thinking_passes_the_users_token_limit(server, priced):
    server.script = lambda body: completion("A", usage=(10, 500 if len(server.bodies) == 1 else 9000))
    with pytest.raises(RunStopped, match="cost limit"):
        choose(open_model(server, {"max_cost": 40}, max_tokens=20), 50)
    assert 0.5 < 0.5 + 9 * (len(server.bodies) - 1) <= 40


@pytest.mark.parametrize("failure", [HANG_UP, completion("", finish="error", usage=(10, 250))])
def test_calls_that_gave_no_answer_but_may_be_billed_count_against_the_limit(server, priced, failure):
    server.script = lambda body: failure if server.bodies[1:] else completion("A", usage=(10, 250))
    with pytest.raises(RunStopped, match="cost limit"):
        choose(open_model(server, {"max_cost": 1.1}), 50)
    assert len(server.bodies) == 4
