import os

import pytest

from ablate.models.hosted import batch, exchange, pace, prices
from tests.models.scripted_server import ScriptedServer


@pytest.fixture(autouse=True)
def no_account_and_short_waits(monkeypatch):
    for name in [name for name in os.environ if name.startswith("OPENAI_")]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(pace, "FIRST_BACKOFF", 0.002)
    monkeypatch.setattr(pace, "LONGEST_BACKOFF", 0.02)
    monkeypatch.setattr(batch, "FIRST_POLL", 0.01)


@pytest.fixture
def server():
    with ScriptedServer() as server:
        yield server


@pytest.fixture
def priced(monkeypatch):
    """Any address charges a dollar for a thousand output tokens."""
    assert exchange.list_price is prices.list_price
    monkeypatch.setattr(
        exchange, "list_price", lambda model, url, tier, read, written, reused: written / 1000
    )
