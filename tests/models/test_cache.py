import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from ablate.models.cache import Cache
from ablate.models.protocols import Answer


def test_a_dropped_cache_is_closed_even_by_another_thread_and_keeps_its_answers():
    held = [Cache()]
    held[0].put("key", Answer("B"))
    database = held[0]._database
    with ThreadPoolExecutor(1) as thread:
        thread.submit(held.clear).result()
    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        database.execute("SELECT 1")
    assert Cache().get(["key"]) == {"key": Answer("B")}
