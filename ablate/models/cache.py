"""Every model answer, in one SQLite file that several runs can share."""

import hashlib
import json
import sqlite3
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ablate.errors import InputError
from ablate.models.protocols import Answer, Request
from ablate.places import cache_folder

FORMAT_VERSION = 1


def answer_key(identity: Mapping[str, Any], ability: str, request: Request) -> str:
    fields = {name: value for name, value in vars(request).items() if name != "draft"}
    return hashlib.sha256(
        json.dumps([identity, ability, fields], sort_keys=True, default=vars).encode()
    ).hexdigest()


class Cache:
    def __init__(self, folder: Path | None = None) -> None:
        path = (folder or cache_folder()) / "answers.sqlite"
        remedy = "Set CUE_ABLATE_CACHE to another folder."
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            self._database = sqlite3.connect(path, timeout=60, isolation_level=None)
            (version,) = self._database.execute("PRAGMA user_version").fetchone()
            if version > FORMAT_VERSION:
                raise InputError(f"The cache {path} is from a newer cue-ablate. Upgrade. {remedy}")
            self._database.executescript(
                f"""PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
                CREATE TABLE IF NOT EXISTS answers (key TEXT PRIMARY KEY, answer TEXT) WITHOUT ROWID;
                PRAGMA user_version = {FORMAT_VERSION};"""
            )
        except (OSError, sqlite3.DatabaseError) as error:
            raise InputError(f"Can't open the cache {path}: {error}. {remedy}") from None

    def get(self, keys: Iterable[str]) -> dict[str, Answer]:
        rows = self._database.execute(
            "SELECT key, answer FROM answers WHERE key IN (SELECT value FROM json_each(?))",
            (json.dumps(list(keys)),),
        )
        stored = ((key, json.loads(answer)) for key, answer in rows)
        return {key: Answer(**fields | {"values": tuple(fields["values"])}) for key, fields in stored}

    def put(self, key: str, answer: Answer) -> None:
        self._database.execute("INSERT OR IGNORE INTO answers VALUES (?, ?)", (key, json.dumps(vars(answer))))
