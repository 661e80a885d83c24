import base64
import html
import json
import logging
from urllib.parse import quote, quote_plus

import pytest

from ablate.errors import InputError, RunStopped
from ablate.models.cache import Cache, answer_key
from ablate.models.hosted.endpoint import Endpoint
from ablate.models.protocols import Answer
from ablate.models.settings import ModelSettings
from tests.models.hosted.asking import choose, letters, open_model, questions
from tests.models.scripted_server import error

SECRET = "sk-not-a-real-key-0123456789"


def endpoint(model, **settings):
    return Endpoint(ModelSettings(model=model, **settings))


def test_nothing_meant_for_openai_goes_to_a_named_address(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", SECRET)
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", f"authorization: Bearer {SECRET}\nX-Gateway: {SECRET}")
    assert choose(open_model(server))[0].problem is None
    assert SECRET not in str(server.headers)
    with pytest.raises(InputError, match="goes only to OpenAI"):
        open_model(server, api_key_env="OPENAI_API_KEY")


def test_the_key_goes_to_openai_base_url(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    choose(open_model(server, model="openai:keyless"))
    monkeypatch.setenv("OPENAI_API_KEY", f"{SECRET}\n")
    choose(open_model(server, model="openai:keyed"))
    assert [headers["Authorization"] for headers in server.headers] == ["Bearer none", f"Bearer {SECRET}"]


@pytest.mark.parametrize(
    ("address", "gets_it"),
    [
        ("https://api.openai.com/v1", True),
        ("http://api.openai.com/v1", False),
        ("https://api.openai.com.example/v1", False),
        ("https://gateway.example/api.openai.com/v1", False),
    ],
)
def test_only_openais_own_address_is_openai(address, gets_it):
    assert (endpoint(f"openai:m@{address}").key_variable == "OPENAI_API_KEY") is gets_it


def test_a_key_is_needed_only_for_what_is_not_cached(server, monkeypatch):
    monkeypatch.setenv("OWN_KEY", SECRET)
    answers = choose(open_model(server, api_key_env="OWN_KEY"))
    assert server.headers[0]["Authorization"] == f"Bearer {SECRET}"
    monkeypatch.delenv("OWN_KEY")
    assert choose(open_model(server, api_key_env="OWN_KEY")) == answers
    with pytest.raises(RunStopped, match="Set OWN_KEY"):
        choose(open_model(server, api_key_env="OWN_KEY"), 2)


def test_a_key_that_the_server_echoes_reaches_no_message_log_or_cache(server, monkeypatch, own_cache, caplog):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("OWN_KEY", SECRET)
    server.script = lambda body: error(400, f"Flagged for {SECRET}")
    (answer,) = choose(open_model(server, api_key_env="OWN_KEY"))
    server.script = lambda body: error(401, f"Incorrect key {SECRET}\x1b[2J")
    with pytest.raises(RunStopped, match="Check OWN_KEY") as stop:
        choose(open_model(server, api_key_env="OWN_KEY"), 2)
    stored = b"".join(path.read_bytes() for path in own_cache.glob("answers.*"))
    assert b"Flagged for" in stored
    assert SECRET not in f"{answer} {stop.value} {caplog.text} {stored}"
    assert "\x1b" not in str(stop.value)


def test_a_password_in_openai_base_url_is_used_but_not_recorded(server, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", server.url.replace("//", f"//me:{SECRET}@"))
    model = open_model(server, model="openai:m")
    choose(model)
    assert server.headers[0]["Authorization"] == f"Basic {base64.b64encode(f'me:{SECRET}'.encode()).decode()}"
    assert model.backend.identity["address"] == server.url


@pytest.mark.parametrize(
    "settings",
    [
        {"model": f"openai:m@http://me:{SECRET}@host.example/v1"},
        {"model": f"openai:m@host?code={SECRET}"},
        {"model": f"openai:m@me:{SECRET}@host.example/v1"},
        {"api_key_env": SECRET},
        {"extra": {"api_key": "abc"}},
        {"extra": {"headers": [{"x-gateway": SECRET}]}},
    ],
)
def test_credentials_in_published_settings_are_refused_without_being_repeated(server, settings):
    with pytest.raises(InputError) as refusal:
        open_model(server, **settings)
    assert SECRET not in str(refusal.value)


@pytest.mark.parametrize("name", ["@cf/meta/llama", "model@20250101", "org/model@main", "llama3.1:8b"])
def test_a_name_may_hold_an_at_sign(name):
    assert endpoint(f"openai:{name}").model == name
    found = endpoint(f"openai:{name}@http://Host.example:81/v1/chat/completions?api-version=2")
    assert (found.model, found.cache_address) == (name, "http://host.example:81/v1?api-version=2")


@pytest.mark.parametrize(
    "model", ["m@localhost:8000/v1", "m@10.0.0.5", "m@", "@http://h/v1", "m@http://", "m@http://h:x"]
)
def test_a_mistyped_address_is_not_sent_to_openai_as_a_name(model):
    with pytest.raises(InputError, match="http://localhost:8000/v1"):
        endpoint(f"openai:{model}")


@pytest.mark.parametrize(
    "echo",
    [
        str,
        quote_plus,
        html.escape,
        lambda key: quote(quote(key, "")),
        lambda key: json.dumps(key).replace("/", "\\/"),
    ],
)
@pytest.mark.parametrize("place", ["variable", "query"])
def test_a_key_is_hidden_however_the_server_escapes_it(server, monkeypatch, echo, place):
    key = "Zq7one/Zq7two+Zq7&three=="
    monkeypatch.setenv("OWN_KEY", key if place == "variable" else "other")
    server.script = lambda body: error(401, f"A bad credential: {echo(key)}")
    query = f"?deployment=a&ticket={quote_plus(key)}" if place == "query" else ""
    with pytest.raises(RunStopped, match="A bad credential") as stop:
        choose(open_model(server, model=server.model + query, api_key_env="OWN_KEY"))
    assert "Zq7" not in str(stop.value)


def test_a_mistyped_models_query_is_not_repeated():
    with pytest.raises(InputError, match="unknown model") as refusal:
        ModelSettings.parse({"model": f"m@http://me:{SECRET}@host.example/v1?code={SECRET}"}, "")
    assert SECRET not in str(refusal.value)


def test_the_cache_tells_queries_apart_and_finds_what_it_stored_under_them(server):
    address = f"{server.url}?deployment=b"
    identity = {"model": "scripted", "address": address, "temperature": 0.0, "seed": None}
    identity |= {"max_tokens": None, "extra": {}}
    Cache().put(answer_key(identity, "choose", questions(1)[0]), Answer("B", {"A": 0, "B": 1}, method="text"))
    Cache().remember([f"notes {json.dumps(identity, sort_keys=True)}"], ["A note."])
    first, second = (open_model(server, model=f"{server.model}?deployment={name}") for name in "ab")
    assert letters(choose(first) + choose(second)) == "AB"
    assert (server.queries, second.backend.notes) == ([{"deployment": "a"}], ("A note.",))
