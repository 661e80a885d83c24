"""A back end behind the cache: the only way in which stages ask a model anything."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ablate.errors import InputError
from ablate.models.cache import Cache, answer_key
from ablate.models.protocols import Answer, Backend, ChoiceRequest, Request
from ablate.models.reading import read_again
from ablate.progress import SILENT, Progress

Ability = Literal["generate", "choose", "likelihood", "classify"]


@dataclass
class Usage:
    """What this process asked of a model; cached answers are free."""

    calls: int = 0
    cached: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost: float | None = None

    def add(self, answer: Answer) -> None:
        self.calls += 1
        self.input_tokens += answer.input_tokens
        self.output_tokens += answer.output_tokens
        if answer.cost is not None:
            self.cost = (self.cost or 0.0) + answer.cost


class Model:
    def __init__(self, name: str, backend: Backend, cache: Cache, progress: Progress = SILENT) -> None:
        self.name = name
        self.backend = backend
        self.usage = Usage()
        self._cache = cache
        self._progress = progress

    def can(self, ability: Ability) -> bool:
        return hasattr(self.backend, ability)

    def require(self, ability: Ability, remedy: str) -> None:
        if not self.can(ability):
            raise InputError(f"The model {self.name} does not offer '{ability}'. {remedy}")

    def uncached(self, ability: Ability, requests: Sequence[Request]) -> list[Request]:
        """The distinct requests that `ask` would send."""
        return list(self._look_up(ability, requests)[2].values())

    def count_cached(self, ability: Ability, requests: Sequence[Request]) -> int:
        return len(self._look_up(ability, requests)[1])

    def ask(self, ability: Ability, requests: Sequence[Request], doing: str) -> list[Answer]:
        """An answer for each request, in order. `doing` describes the step in the progress display."""
        keys, answers, missing = self._look_up(ability, requests)
        self.usage.cached += len(answers)
        if missing:
            missing_keys = list(missing)
            cacheable = self.backend.identity is not None
            with self._progress.step(doing, len(missing)) as advance:
                for index, answer in getattr(self.backend, ability)(list(missing.values())):
                    key = missing_keys[index]
                    is_kept = cacheable and self._is_lasting(answer, missing[key])
                    answers[key] = self._cache.put(key, answer) if is_kept else answer
                    self.usage.add(answer)
                    advance(1)
        return [
            read_again(answers[key], request) if isinstance(request, ChoiceRequest) else answers[key]
            for key, request in zip(keys, requests, strict=True)
        ]

    def _look_up(
        self, ability: Ability, requests: Sequence[Request]
    ) -> tuple[list[str], dict[str, Answer], dict[str, Request]]:
        if not requests:
            return [], {}, {}
        identity = self.backend.identity
        keys = [answer_key(identity or {}, ability, request) for request in requests]
        found = {} if identity is None else self._cache.get(keys)
        asked = dict(zip(keys, requests, strict=True))
        if stale := {key for key, answer in found.items() if not self._is_lasting(answer, asked[key])}:
            self._cache.drop(stale)
            found = {key: answer for key, answer in found.items() if key not in stale}
        missing = {key: request for key, request in asked.items() if key not in found}
        if equivalents := getattr(self.backend, "equivalent_identities", None):
            for other in equivalents(ability):
                ours = {answer_key(other, ability, request): key for key, request in missing.items()}
                for key, answer in self._cache.get(ours).items():
                    found[ours[key]] = answer
                    del missing[ours[key]]
        return keys, found, missing

    def _is_lasting(self, answer: Answer, request: Request) -> bool:
        """Whether asking again would give the same. A back end may know of answers that pass."""
        is_lasting = getattr(self.backend, "is_lasting", None)
        return answer.problem != "error" and (is_lasting is None or is_lasting(answer, request))
