"""A hosted or served model."""

from collections.abc import Sequence

from ablate.models.cache import Cache, answer_key
from ablate.models.hosted.dialect import Dialect
from ablate.models.hosted.endpoint import Endpoint
from ablate.models.hosted.exchange import Exchange, Job
from ablate.models.hosted.notes import Notes
from ablate.models.hosted.prices import Budget
from ablate.models.protocols import Answers, ChoiceRequest, GenerateRequest
from ablate.models.settings import Spending
from ablate.progress import Progress


class HostedModel:
    passing_problems = ("too_long",)
    """Not cached, like errors: the server can be restarted with a longer context."""

    def __init__(
        self,
        endpoint: Endpoint,
        dialect: Dialect,
        spending: Spending,
        budget: Budget,
        cache: Cache,
        progress: Progress,
    ) -> None:
        self.identity = {
            "model": endpoint.model,
            "address": endpoint.address,
            "temperature": dialect.temperature,
            "seed": dialect.seed,
            "max_tokens": dialect.max_tokens,
            "extra": dialect.extra,
        }
        self._spending = spending
        self._cache = cache
        self._exchange = Exchange(
            endpoint, dialect, budget, Notes(endpoint.model, self.identity, cache, progress)
        )

    @property
    def notes(self) -> tuple[str, ...]:
        return self._exchange.notes.all()

    def price(self, input_tokens: int, output_tokens: int) -> float | None:
        """Of one call, in US dollars."""
        return self._exchange.price(input_tokens, output_tokens, self._spending.batch)

    def generate(self, requests: Sequence[GenerateRequest]) -> Answers:
        return self._ask("generate", requests)

    def choose(self, requests: Sequence[ChoiceRequest]) -> Answers:
        return self._ask("choose", requests)

    def _ask(self, ability: str, requests: Sequence[GenerateRequest | ChoiceRequest]) -> Answers:
        # These import openai, which takes a second that a cached run needn't spend.
        from ablate.models.hosted.batch import BatchRun
        from ablate.models.hosted.live import LiveRun

        jobs = {
            answer_key(self.identity, ability, request): Job(index, request)
            for index, request in enumerate(requests)
        }
        # What an earlier run left in a batch is paid for, so it is collected even without --batch.
        if self._spending.batch or self._cache.recall(jobs):
            batches = BatchRun(self._exchange, jobs, self._cache)
            yield from batches.answers(may_submit=self._spending.batch)
            jobs = batches.unanswered
            for job in jobs.values():
                job.in_batch = False
        if jobs:
            yield from LiveRun(self._exchange, jobs.values(), self._spending.concurrency).answers()
