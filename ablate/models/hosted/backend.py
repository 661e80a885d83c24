"""A hosted or served model: `openai:NAME[@BASE_URL]`."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ablate.errors import InputError, RunStopped
from ablate.models.cache import Cache, answer_key
from ablate.models.hosted.dialect import Dialect
from ablate.models.hosted.endpoint import OPENROUTER, Endpoint
from ablate.models.hosted.exchange import Exchange, Job
from ablate.models.hosted.notes import Notes
from ablate.models.hosted.prices import Budget
from ablate.models.hosted.replies import lost_its_start, stopped_early
from ablate.models.protocols import Answer, Answers, ChoiceRequest, GenerateRequest
from ablate.models.settings import ModelSettings, Spending
from ablate.progress import Progress
lazy from ablate.models.hosted.batch import BatchRun
lazy from ablate.models.hosted.live import LiveRun


class HostedModel:
    def __init__(
        self, settings: ModelSettings, spending: Spending, budget: Budget, cache: Cache, progress: Progress
    ) -> None:
        """Makes no call and needs no key. A run's models share its `budget` and `cache`."""
        endpoint = Endpoint(settings)
        dialect = Dialect(settings, endpoint)
        self.identity = {
            "model": endpoint.model,
            "address": endpoint.cache_address,
            "temperature": settings.temperature or 0.0,
            "seed": settings.seed,
            "max_tokens": settings.max_tokens,
            # Answers from OpenRouter's regional hosts are stored without our routing fields.
            "extra": dialect.extra if endpoint.host == OPENROUTER else settings.extra,
        }
        self._spending = spending
        self._cache = cache
        notes = Notes(endpoint.model, self.identity, cache, progress)
        self._exchange = Exchange(endpoint, dialect, budget, notes)
        if spending.max_cost is not None and self.price(1, 1) is None:
            raise InputError(
                f"The price of {self._exchange.name} is unknown, so max_cost can't be kept. "
                "Give the model a `price` in study.toml, or leave the limit out."
            )

    @property
    def notes(self) -> tuple[str, ...]:
        return self._exchange.notes.all()

    def price(self, input_tokens: int, output_tokens: int) -> float | None:
        """Of one call, in US dollars."""
        return self._exchange.price(input_tokens, output_tokens, self._spending.batch)

    def is_lasting(self, answer: Answer, request: GenerateRequest | ChoiceRequest) -> bool:
        """False for what came of the server's context, since it can be restarted with a longer one."""
        if answer.problem == "cut_off":
            limit = partial(self._exchange.dialect.token_limit, request)
            had_room = answer.thinking or answer.output_tokens > 1.1 * limit(set())
            return not stopped_early(answer.output_tokens, limit({"room"} if had_room else set()))
        return answer.problem != "too_long" and not lost_its_start(request, answer.input_tokens)

    def generate(self, requests: Sequence[GenerateRequest]) -> Answers:
        return self._ask("generate", requests)

    def choose(self, requests: Sequence[ChoiceRequest]) -> Answers:
        return self._ask("choose", requests)

    def _ask(self, ability: str, requests: Sequence[GenerateRequest | ChoiceRequest]) -> Answers:
        jobs = {
            answer_key(self.identity, ability, request): Job(index, request)
            for index, request in enumerate(requests)
        }
        # What an earlier run left in a batch is paid for, so it is collected even without --batch.
        if self._cache.recall(jobs):
            yield from BatchRun(self._exchange, jobs, self._cache).collect()
        if jobs and not self._spending.batch:
            yield from LiveRun(self._exchange, jobs.values(), self._spending.concurrency).answers()
        elif jobs:
            # Servers refuse one parameter at a time, and a batch can take a day to say so.
            key, first = next(iter(jobs.items()))
            with suppress(RunStopped):  # some deployments take only batches
                for index, answer in LiveRun(self._exchange, [replace(first)], 1).answers():
                    if answer.problem != "error":
                        del jobs[key]
                        yield index, answer
            yield from BatchRun(self._exchange, jobs, self._cache).submit()
