"""What a reader of the results should know about how a model was asked."""

import json
from collections.abc import Mapping
from typing import Any

from ablate.errors import InputError
from ablate.models.cache import Cache
from ablate.progress import Progress
from ablate.run_info import hide_queries


class Notes:
    """Kept beside the answers, since a run from the cache rests on the same adaptations."""

    def __init__(self, model: str, identity: Mapping[str, Any], cache: Cache, progress: Progress) -> None:
        self._model = model
        self._key = f"notes {json.dumps(hide_queries(identity), sort_keys=True)}"
        in_full = f"notes {json.dumps(identity, sort_keys=True)}"
        if in_full != self._key and (stored := cache.recall([in_full])):  # a cache may hold the query itself
            cache.remember([self._key], stored[in_full])
            cache.forget([in_full])
        self._cache = cache
        self._progress = progress
        self._told: set[str] = set()
        self._served_key = f"served {self._key}"
        self._served_before: list[str] = cache.recall([self._served_key]).get(self._served_key, [])
        self._served = set(self._served_before)

    def all(self) -> tuple[str, ...]:
        return tuple(self._cache.recall([self._key]).get(self._key, ()))

    def add(self, note: str) -> None:
        if note not in self._told:
            self._cache.remember([self._key], sorted({*self.all(), note}))
            self.tell_once(note, note)

    def served_by(self, name: str, *, may_stop: bool) -> None:
        """Takes the model that a reply names. An alias can move, and a server can load another file."""
        if name in self._served:
            return
        if self._served_before and may_stop:
            raise InputError(
                f"{self._model} is now answered by {name}, but its cached answers are from "
                f"{', '.join(self._served_before)}. So that the two are not mixed, give the new model a name "
                "of its own after `openai:`, or set CUE_ABLATE_CACHE to a new folder."
            )
        self._served.add(name)
        self._cache.remember([self._served_key], sorted(self._served))
        if name != self._model:
            self.add(f"The server says that {name} gave answers.")

    def tell_once(self, topic: str, message: str) -> None:
        """For whoever watches the run; it is not recorded."""
        if topic not in self._told:
            self._told.add(topic)
            self._progress.note(f"{self._model}: {message}")
