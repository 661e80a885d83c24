import pytest

from ablate.errors import RunStopped
from ablate.models.hosted import batch
from tests.models.hosted.asking import by_parity, choose, letters, open_model, questions
from tests.models.scripted_server import completion, error, prompt_of

BATCH = {"batch": True}


@pytest.fixture(autouse=True)
def telling_answers(server):
    server.script = by_parity


def batched(server, count, spending=BATCH):
    """The answers to `count` questions that go in batches, behind the one that is sent live."""
    first, *rest = questions(count + 1)[::-1]
    return open_model(server, spending).ask("choose", [first, *rest[::-1]], "")[1:]


def sizes(server):
    return [len(server.lines_of(batch)) for batch in server.batches.values()]


def test_an_expired_batch_keeps_its_results_by_id_and_only_the_rest_is_sent_again(server):
    server.end_batch = lambda lines: ("expired", lines[:7]) if len(lines) == 10 else ("completed", lines)
    assert letters(batched(server, 10)) == "AB" * 5
    again = [prompt_of(line["body"]) for line in server.lines_of(server.batches["batch-1"])]
    assert (sizes(server), again, len(server.bodies)) == ([10, 3], [f"question {n}" for n in (7, 8, 9)], 1)


@pytest.mark.parametrize(("limit", "value"), [("MOST_REQUESTS", 4), ("MOST_BYTES", 1400)])
def test_batches_are_split_to_the_providers_limits(server, monkeypatch, limit, value):
    monkeypatch.setattr(batch, limit, value)
    assert letters(batched(server, 10)) == "AB" * 5
    assert sizes(server) == [4, 4, 2]


@pytest.mark.parametrize("spending", [BATCH, {}])
def test_a_later_process_collects_the_batch_rather_than_pay_again(server, monkeypatch, spending):
    def end_process(seconds):
        raise KeyboardInterrupt

    server.end_batch = lambda lines: ("in_progress", [])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(batch.time, "sleep", end_process)
        batched(server, 6)
    server.end_batch = lambda lines: ("completed", lines)
    assert letters(choose(open_model(server, spending), 2)) == "AB"
    assert letters(choose(open_model(server, spending), 6)) == "AB" * 3
    assert (sizes(server), len(server.bodies)) == ([6], 1)


def test_a_batch_whose_confirmation_was_lost_is_found_again(server):
    server.loses_confirmations = True
    with pytest.raises(RunStopped, match="will be collected"):
        batched(server, 4)
    assert letters(batched(server, 4)) == "ABAB"
    assert sizes(server) == [4]


def test_refused_parameters_and_room_for_thinking_are_learnt_before_a_batch_is_bought(server):
    def script(body):
        refused = next((name for name in ("logprobs", "max_tokens", "temperature") if name in body), None)
        return error(400, f"Unsupported parameter: '{refused}'") if refused else "B"

    server.script = script
    assert (letters(batched(server, 3)), sizes(server)) == ("BBB", [3])


def test_a_server_that_takes_only_batches_gets_them_and_they_adapt(server):
    def script(body):
        if not server.batches:
            return error(404, "This deployment takes no live requests")
        return error(400, "temperature is not supported") if "temperature" in body else "B"

    server.script = script
    assert (letters(choose(open_model(server, BATCH), 3)), sizes(server)) == ("BBB", [3, 3])


@pytest.mark.parametrize(("is_confirmed", "name"), [(True, "batch-0"), (False, "file-0")])
@pytest.mark.parametrize("abandons", [False, True])
def test_a_batch_that_another_key_cannot_see_is_not_bought_again(
    server, monkeypatch, is_confirmed, name, abandons
):
    def end_process(seconds):
        raise KeyboardInterrupt

    server.loses_confirmations, server.end_batch = not is_confirmed, lambda lines: ("in_progress", [])
    with monkeypatch.context() as patch, pytest.raises((KeyboardInterrupt, RunStopped)):
        patch.setattr(batch.time, "sleep", end_process)
        batched(server, 4)
    server.loses_confirmations, server.end_batch = False, lambda lines: ("completed", lines)
    own, server.files, server.batches = (server.files, server.batches), {}, {}
    for spending in (BATCH, {}):
        with pytest.raises(RunStopped, match=f"{name}.*key that submitted"):
            batched(server, 4, spending)
    assert (server.batches, len(server.bodies)) == ({}, 1)
    if abandons:
        monkeypatch.setenv(batch.ABANDON, name)
    else:
        server.files, server.batches = own
    assert letters(batched(server, 4, {})) == "ABAB"
    assert len(server.bodies) == (5 if abandons else 1)


def test_a_request_that_keeps_failing_ends_as_an_error(server):
    server.script = lambda body: error(500) if prompt_of(body) == "question 1" else completion("A\u2028")
    assert [answer.problem for answer in batched(server, 3)] == [None, "error", None]
    assert sizes(server) == [3, 1, 1]


def test_results_beside_a_fatal_error_are_kept(server):
    server.script = lambda body: error(402) if prompt_of(body) == "question 1" else "A"
    with pytest.raises(RunStopped, match="quota"):
        batched(server, 5)
    assert open_model(server).count_cached("choose", questions(5)) == 4


def test_batches_shrink_to_fit_the_providers_queue(server):
    server.end_batch = lambda lines: (
        ("failed", "token_limit_exceeded") if len(lines) > 3 else ("completed", lines)
    )
    assert letters(batched(server, 8)) == "AB" * 4


@pytest.mark.parametrize(
    ("ending", "message"), [(("failed", "bad_file"), "bad_file"), (("cancelled", []), "cancelled")]
)
def test_a_rejected_or_cancelled_batch_stops_the_run_and_is_forgotten(server, ending, message):
    server.end_batch = lambda lines: ending
    with pytest.raises(RunStopped, match=message):
        batched(server, 2)
    assert letters(choose(open_model(server), 2)) == "AB"


def test_a_server_without_a_batch_api_says_so(server):
    with pytest.raises(RunStopped, match="no batch API"):
        choose(open_model(server, BATCH, model=f"{server.model}/elsewhere"))
