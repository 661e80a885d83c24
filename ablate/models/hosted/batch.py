"""The provider's batch API. The cache notes each request's batch, so that a later process can collect it."""

import json
import os
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Final

import openai
from openai.types import Batch

from ablate.batching import sized_batches
from ablate.errors import RunStopped
from ablate.models.cache import Cache
from ablate.models.hosted.exchange import Again, Exchange, Job
from ablate.models.hosted.failures import NO_REPLY, Failure, Response, parse_body
from ablate.models.hosted.transport import error_response
from ablate.models.protocols import Answer, Answers

PATH: Final = "/v1/chat/completions"
MOST_REQUESTS = 50_000
MOST_BYTES = 200_000_000
TRIES = 3
FIRST_POLL = 0.5
LONGEST_POLL = 60.0
ENDED = ("completed", "expired", "cancelled", "failed")
ABANDON = "CUE_ABLATE_ABANDON_BATCH"

Batches = dict[str, list[str]]
"""Each batch's id, and the keys of its requests."""


class BatchRun:
    def __init__(self, exchange: Exchange, jobs: dict[str, Job], cache: Cache) -> None:
        """`jobs` are by cache key, which is also their id in a batch. Each is removed once answered."""
        self._unanswered = jobs
        self._exchange = exchange
        self._name = exchange.name
        self._cache = cache
        self._size = MOST_REQUESTS
        self._was_too_large = False
        """Whether a batch was turned away as more than the provider's queue takes."""
        self._client = openai.OpenAI(**exchange.endpoint.client_options(), max_retries=4)

    def collect(self) -> Answers:
        """The batches of earlier runs."""
        with self._client, self._stopping_on_errors():
            yield from self._await(self._earlier_batches())

    def submit(self) -> Answers:
        with self._client, self._stopping_on_errors():
            while self._unanswered:
                left, self._was_too_large = len(self._unanswered), False
                yield from self._await(self._submit())
                if self._was_too_large and len(self._unanswered) == left:
                    self._size = min(self._size, left) // 2
                if not self._size:
                    raise RunStopped(f"The batch queue of {self._name} is full. Run it again later.")

    def _earlier_batches(self) -> Batches:
        batches: Batches = defaultdict(list)
        made_from = cache(self._batch_made_from)
        for key, ticket in self._cache.recall(self._unanswered).items():
            batch_id = ticket["batch"] or made_from(ticket["file"])
            if batch_id and batch_id != os.environ.get(ABANDON):
                batches[batch_id].append(key)
                self._unanswered[key].adaptations |= set(ticket["adaptations"])
            else:
                self._cache.forget([key])
        return batches

    def _batch_made_from(self, file: str) -> str | None:
        listed = self._client.batches.list(limit=100)
        found = next((batch.id for batch in listed if batch.input_file_id == file), None)
        if not found and file != os.environ.get(ABANDON):
            with self._stopping_if_missing(file):
                self._client.files.retrieve(file)
        return found

    def _submit(self) -> Batches:
        batches = {}
        for lines in sized_batches(self._lines(), lambda line: len(line[1]), MOST_BYTES, self._size):
            keys, content = [key for key, _ in lines], b"".join(line for _, line in lines)
            upload = self._client.files.create(file=("requests.jsonl", content), purpose="batch")
            shared = frozenset.intersection(*(self._unanswered[key].adaptations for key in keys))
            # Noted now, in case the process ends before the provider has confirmed the batch.
            ticket = {"file": upload.id, "batch": None, "adaptations": sorted(shared)}
            self._cache.remember(keys, ticket)
            try:
                # Never retried: if only the reply was lost, that would buy a second batch.
                batch = self._client.with_options(max_retries=0).batches.create(
                    input_file_id=upload.id, endpoint=PATH, completion_window="24h"
                )
            except openai.APIStatusError as error:
                if error.status_code < 500:
                    self._cache.forget(keys)
                raise
            self._cache.remember(keys, ticket | {"batch": batch.id})
            batches[batch.id] = keys
        if not batches:
            raise self._exchange.out_of_money(next(iter(self._unanswered.values())))
        return batches

    def _lines(self) -> Iterator[tuple[str, bytes]]:
        """As many requests as the cost limit allows, each after its key."""
        for key, job in self._unanswered.items():
            body = self._exchange.prepare(job, in_batch=True)
            if body is None:
                break
            row = {"custom_id": key, "method": "POST", "url": PATH, "body": body}
            yield key, json.dumps(row).encode() + b"\n"

    def _await(self, batches: Batches) -> Answers:
        pause = FIRST_POLL
        while batches:
            for batch_id in list(batches):
                with self._stopping_if_missing(batch_id):
                    batch = self._client.batches.retrieve(batch_id)
                if batch.status in ENDED:
                    yield from self._collect(batch, batches.pop(batch_id))
                else:
                    self._exchange.notes.tell_once(
                        batch.id,
                        f"Waiting for batch {self._exchange.endpoint.quote(batch.id)}, for up to 24 hours. "
                        "You can stop this; the same command will collect it.",
                    )
            if batches:
                time.sleep(pause)
                pause = min(pause * 1.5, LONGEST_POLL)

    def _collect(self, batch: Batch, keys: list[str]) -> Answers:
        jobs = {key: self._unanswered[key] for key in keys}
        for job in jobs.values():
            job.in_batch = True
            self._exchange.release(job)
        if batch.status == "failed":
            self._cache.forget(keys)
            self._rejected(batch)
            return
        stop = None
        for key, response in self._results(batch):
            if key in jobs:
                try:
                    yield from self._settle(key, self._exchange.settle(jobs.pop(key), response))
                except RunStopped as error:  # the answers further down are paid for
                    stop = error
        self._cache.forget(keys)
        if stop:
            raise stop
        if batch.status == "cancelled" and jobs:
            raise RunStopped(f"A batch for {self._name} was cancelled. Run it again to send the rest.")
        for key, job in jobs.items():
            if batch.status == "expired" and len(jobs) < len(keys):
                job.failures = 0  # the queue is slow, but it moves
            yield from self._settle(key, Again("failed", "the batch ended without an answer"))

    def _settle(self, key: str, outcome: Answer | Again) -> Answers:
        job = self._unanswered[key]
        if isinstance(outcome, Again):
            job.failures += outcome.why != "adapted"
            if job.failures < TRIES:
                return
            outcome = self._exchange.give_up(job, outcome.cause)
        del self._unanswered[key]
        yield job.index, outcome

    def _results(self, batch: Batch) -> Iterator[tuple[str, Response]]:
        for file_id in filter(None, (batch.output_file_id, batch.error_file_id)):
            with tempfile.TemporaryFile() as file:
                try:
                    with self._client.files.with_streaming_response.content(file_id) as download:
                        file.writelines(download.iter_bytes())
                except openai.NotFoundError:  # providers delete results after some weeks
                    continue
                file.seek(0)
                for row in map(parse_body, file):
                    if isinstance(row, dict) and (response := row.get("response")):
                        status = response.get("status_code", NO_REPLY)
                        yield str(row.get("custom_id")), Response(status, response.get("body"))

    def _rejected(self, batch: Batch) -> None:
        """Unless it was only too large, the run stops with the provider's reason."""
        errors = (batch.errors.data if batch.errors else None) or []
        if any(error.code == "token_limit_exceeded" for error in errors):
            self._was_too_large = True
            return
        failure = Failure(Response(400, errors[0].to_dict() if errors else {"message": "no reason given"}))
        self._exchange.stop_if_fatal(failure)
        raise RunStopped(
            f"{self._name} rejected a batch ({self._exchange.endpoint.quote(failure.message)}). "
            "Correct that, or run without --batch."
        )

    @contextmanager
    def _stopping_if_missing(self, name: str) -> Iterator[None]:
        """Under another account's key, a batch that is paid for looks like one that doesn't exist."""
        try:
            yield
        except openai.NotFoundError:
            raise RunStopped(
                f"{self._name} doesn't know {name!r}, which holds requests of this run. Run it with "
                f"the key that submitted them, or set {ABANDON} to that name to pay for them again."
            ) from None

    @contextmanager
    def _stopping_on_errors(self) -> Iterator[None]:
        try:
            yield
        except openai.APIError as error:
            failure = Failure(error_response(error))
            if failure.status in (404, 405):
                raise RunStopped(f"{self._name} has no batch API. Run without --batch.") from None
            self._exchange.stop_if_fatal(failure)
            raise RunStopped(
                f"The batch API of {self._name} failed ({self._exchange.describe(failure)}). "
                "Run it again; batches already submitted will be collected."
            ) from None
