"""Every model answer, in one SQLite file that several runs can share."""

import json
import sqlite3
import time
import weakref
from collections.abc import Iterable, Mapping
from typing import Any

from ablate.errors import InputError, RunStopped
from ablate.models.protocols import Answer, Request
from ablate.places import cache_folder
from ablate.run_info import digest

FORMAT_VERSION = 1
LOCK_WAIT = 60
REMEDY = "Set CUE_ABLATE_CACHE to another folder."
_AMONG = "key IN (SELECT value FROM json_each(?))"


def answer_key(identity: Mapping[str, Any], ability: str, request: Request) -> str:
    fields = {name: value for name, value in vars(request).items() if name != "draft"}
    if not fields.get("vocabulary"):  # so that answers stored without it are still found
        fields.pop("vocabulary", None)
    return digest([identity, ability, fields])


class Cache:
    """Each write is its own transaction, so a killed process loses nothing that it had stored."""

    def __init__(self) -> None:
        self._path = path = cache_folder() / "answers.sqlite"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(
                path, timeout=LOCK_WAIT, isolation_level=None, check_same_thread=False
            )
            weakref.finalize(self, self._database.close)  # in whichever thread collects the cache
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise InputError(f"The cache {path} is from a newer cue-ablate. Upgrade. {REMEDY}")
            self._set_up()
        except (OSError, sqlite3.DatabaseError) as error:
            raise InputError(f"Can't open the cache {path}: {error}. {REMEDY}") from None

    def get(self, keys: Iterable[str]) -> dict[str, Answer]:
        rows = self._run(f"SELECT key, answer FROM answers WHERE {_AMONG}", json.dumps(list(keys)))
        stored = ((key, json.loads(answer)) for key, answer in rows)
        return {
            key: Answer(**fields | {name: tuple(fields.get(name, ())) for name in ("values", "tokens")})
            for key, fields in stored
        }

    def put(self, key: str, answer: Answer) -> Answer:
        """Returns the answer that stands: another run's, if that came first, so that a re-run agrees."""
        changes = self._database.total_changes
        self._run("INSERT OR IGNORE INTO answers VALUES (?, ?)", key, json.dumps(vars(answer)))
        return answer if self._database.total_changes > changes else self.get([key])[key]

    def drop(self, keys: Iterable[str]) -> None:
        self._run(f"DELETE FROM answers WHERE {_AMONG}", json.dumps(list(keys)))

    def recall(self, keys: Iterable[str]) -> dict[str, Any]:
        """Memos are what a back end must know in a later process, such as which batch holds a request."""
        rows = self._run(f"SELECT key, memo FROM memos WHERE {_AMONG}", json.dumps(list(keys)))
        return {key: json.loads(memo) for key, memo in rows}

    def remember(self, keys: Iterable[str], memo: Any) -> None:
        self._run(
            "REPLACE INTO memos SELECT value, ? FROM json_each(?)", json.dumps(memo), json.dumps(list(keys))
        )

    def forget(self, keys: Iterable[str]) -> None:
        self._run(f"DELETE FROM memos WHERE {_AMONG}", json.dumps(list(keys)))

    def _set_up(self) -> None:
        deadline = time.monotonic() + LOCK_WAIT
        while True:
            try:
                self._database.executescript(
                    f"""PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
                    CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, answer TEXT) WITHOUT ROWID;
                    CREATE TABLE IF NOT EXISTS memos (key TEXT PRIMARY KEY, memo TEXT) WITHOUT ROWID;
                    PRAGMA user_version = {FORMAT_VERSION};"""
                )
                return
            except sqlite3.OperationalError as error:
                # SQLite doesn't wait for the lock when two runs turn a new file to WAL at once.
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def _run(self, statement: str, *values: str) -> list[Any]:
        try:
            return self._database.execute(statement, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise RunStopped(f"Can't use the cache {self._path}: {error}. {REMEDY}") from None
