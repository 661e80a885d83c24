import pytest

from ablate.errors import RunStopped
from ablate.models.hosted import batch
from tests.models.hosted.asking import by_parity, choose, letters, open_model, questions
from tests.models.scripted_server import completion, error, prompt_of

BATCH = {"batch": True}


@pytest.fixture(autouse=True)
def telling_answers(server):
    server.script = by_parity


def sizes(server):
    return [len(server.lines_of(batch)) for batch in server.batches.values()]


def test_an_expired_batch_keeps_its_results_by_id_and_only_the_rest_is_sent_again(server):
    server.end_batch = lambda lines: ("expired", lines[:7]) if len(lines) == 10 else ("completed", lines)
    assert letters(choose(open_model(server, BATCH), 10)) == "AB" * 5
    again = [prompt_of(line["body"]) for line in server.lines_of(server.batches["batch-1"])]
    assert (sizes(server), again, server.bodies) == ([10, 3], [f"question {n}" for n in (7, 8, 9)], [])


@pytest.mark.parametrize(("limit", "value"), [("MOST_REQUESTS", 4), ("MOST_BYTES", 1400)])
def test_batches_are_split_to_the_providers_limits(server, monkeypatch, limit, value):
    monkeypatch.setattr(batch, limit, value)
    assert letters(choose(open_model(server, BATCH), 10)) == "AB" * 5
    assert sizes(server) == [4, 4, 2]


@pytest.mark.parametrize("spending", [BATCH, {}])
def test_a_later_process_collects_the_batch_rather_than_pay_again(server, monkeypatch, spending):
    def end_process(seconds):
        raise KeyboardInterrupt

    server.end_batch = lambda lines: ("in_progress", [])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(batch.time, "sleep", end_process)
        choose(open_model(server, BATCH), 6)
    server.end_batch = lambda lines: ("completed", lines)
    assert letters(choose(open_model(server, spending), 2)) == "AB"
    assert letters(choose(open_model(server, spending), 6)) == "AB" * 3
    assert (sizes(server), server.bodies) == ([6], [])


def test_a_batch_whose_confirmation_was_lost_is_found_again(server):
    server.loses_confirmations = True
    with pytest.raises(RunStopped, match="will be collected"):
        choose(open_model(server, BATCH), 4)
    assert letters(choose(open_model(server, BATCH), 4)) == "ABAB"
    assert sizes(server) == [4]


def test_a_batch_adapts_to_a_refused_parameter(server):
    server.script = lambda body: error(400, "temperature is not supported") if "temperature" in body else "B"
    model = open_model(server, BATCH)
    assert letters(choose(model, 3)) == "BBB"
    assert "refused temperature" in model.backend.notes[0]


def test_a_request_that_keeps_failing_ends_as_an_error(server):
    server.script = lambda body: error(500) if prompt_of(body) == "question 1" else completion("A\u2028")
    assert [answer.problem for answer in choose(open_model(server, BATCH), 3)] == [None, "error", None]
    assert sizes(server) == [3, 1, 1]


def test_results_beside_a_fatal_error_are_kept(server):
    server.script = lambda body: error(402) if prompt_of(body) == "question 1" else "A"
    with pytest.raises(RunStopped, match="quota"):
        choose(open_model(server, BATCH), 5)
    assert open_model(server).count_cached("choose", questions(5)) == 4


def test_batches_shrink_to_fit_the_providers_queue(server):
    server.end_batch = lambda lines: (
        ("failed", "token_limit_exceeded") if len(lines) > 3 else ("completed", lines)
    )
    assert letters(choose(open_model(server, BATCH), 8)) == "AB" * 4


@pytest.mark.parametrize(
    ("ending", "message"), [(("failed", "bad_file"), "bad_file"), (("cancelled", []), "cancelled")]
)
def test_a_rejected_or_cancelled_batch_stops_the_run_and_is_forgotten(server, ending, message):
    server.end_batch = lambda lines: ending
    with pytest.raises(RunStopped, match=message):
        choose(open_model(server, BATCH), 2)
    assert letters(choose(open_model(server), 2)) == "AB"


def test_a_server_without_a_batch_api_says_so(server):
    with pytest.raises(RunStopped, match="no batch API"):
        choose(open_model(server, BATCH, model=f"{server.model}/elsewhere"))
