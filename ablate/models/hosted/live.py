"""Sends requests side by side, and tries the failed ones again."""

import heapq
import time
from collections import deque
from collections.abc import Iterable
from contextlib import suppress

from ablate.errors import RunStopped
from ablate.models.hosted.exchange import Again, Exchange, Job
from ablate.models.hosted.failures import NO_REPLY, Response
from ablate.models.hosted.pace import LIMITED_FOR_GOOD, Pace, Pulse, backoff
from ablate.models.hosted.transport import Transport, deferred_interrupt
from ablate.models.protocols import Answer, Answers

TRIES = 8
TRIES_TO_FIRST_CONTACT = 3
MOST_WAITING = 1000
"""With this many waiting for another try, no new request starts."""
TICK = 0.1
GRACE = 5.0
"""Seconds that a stopping run waits for the answers in flight, which are paid for."""


class LiveRun:
    """A place is free only once the caller has its answer, so a kill loses at most `concurrency` of them."""

    def __init__(self, exchange: Exchange, jobs: Iterable[Job], concurrency: int) -> None:
        self._exchange = exchange
        self._fresh = deque(jobs)
        self._waiting: list[tuple[float, int, Job]] = []
        self._flying: dict[int, Job] = {}
        self._first_failed_at: dict[int, float] = {}
        self._pace = Pace(concurrency)
        self._transport = Transport(exchange.endpoint)
        self._pulse = Pulse(time.monotonic())

    def answers(self) -> Answers:
        with deferred_interrupt() as interrupted:
            try:
                try:
                    while (self._fresh or self._waiting or self._flying) and not interrupted.is_set():
                        self._launch()
                        yield from self._collect(self._transport.receive(self._time_to_next_launch()))
                        self._check_pulse()
                except RunStopped:
                    deadline = time.monotonic() + GRACE
                    while self._flying and time.monotonic() < deadline and not interrupted.is_set():
                        with suppress(RunStopped):
                            yield from self._collect(self._transport.receive(TICK))
                    yield from self._drain()
                    raise
                yield from self._drain()
            finally:
                self._transport.close()
                for job in self._flying.values():
                    self._exchange.release(job)

    def _drain(self) -> Answers:
        self._transport.close()
        while arrival := self._transport.receive(0):
            with suppress(RunStopped):
                yield from self._collect(arrival)

    def _launch(self) -> None:
        now = time.monotonic()
        window = 1 if self._exchange.awaits_first_bill else int(self._pace.window)
        while now >= self._pace.resume_at and len(self._flying) < window:
            is_retry = bool(self._waiting) and self._waiting[0][0] <= now
            if not is_retry and (not self._fresh or len(self._waiting) >= MOST_WAITING):
                return
            job = self._waiting[0][2] if is_retry else self._fresh[0]
            body = self._exchange.prepare(job, in_batch=False)
            if body is None:
                if self._flying:
                    return
                raise self._exchange.out_of_money(job)
            if is_retry:
                heapq.heappop(self._waiting)
            else:
                self._fresh.popleft()
            self._flying[job.index] = job
            self._transport.send(job, body)

    def _time_to_next_launch(self) -> float:
        now = time.monotonic()
        moments = [self._pace.resume_at, *(entry[0] for entry in self._waiting[:1])]
        return min([TICK, *(moment - now for moment in moments if moment > now)])

    def _collect(self, arrival: tuple[Job | None, Response] | None) -> Answers:
        if arrival is None:
            return
        job, response = arrival
        now = time.monotonic()
        if response.status != NO_REPLY:
            self._pulse.heard(now)
        if job is None:
            return
        del self._flying[job.index]
        outcome = self._exchange.settle(job, response)
        answer = self._retry(job, outcome, response, now) if isinstance(outcome, Again) else outcome
        if answer is None:
            return
        if answer.problem != "error":
            self._pace.answered()
            self._pulse.answered()
        elif answer is outcome:
            self._pulse.failed(now, answer.text)
        yield job.index, answer

    def _retry(self, job: Job, again: Again, response: Response, now: float) -> Answer | None:
        """Queues the job for another try, or else gives its error."""
        delay = 0.0
        if again.why == "limited":
            self._pace.limited(now, response.retry_after)
            self._exchange.notes.tell_once("limited", "Rate-limited, so slowing down.")
            if self._pace.is_hopeless:
                raise RunStopped(
                    f"{self._exchange.name} is rate-limited for over {LIMITED_FOR_GOOD / 60:g} minutes "
                    f"({again.cause}). Run it again later; the answers so far are cached."
                )
        elif again.why == "failed":
            job.failures += 1
            self._pulse.failed(now, again.cause)
            if not self._pulse.has_replied and job.failures >= TRIES_TO_FIRST_CONTACT:
                raise self._dead()
            # While the server is silent the fault is not this request's; it may be restarting.
            is_up = self._pulse.heard_at >= self._first_failed_at.setdefault(job.index, now)
            if job.failures >= TRIES and is_up:
                return self._exchange.give_up(job, again.cause)
            delay = max(backoff(job.failures), min(response.retry_after or 0, LIMITED_FOR_GOOD))
        heapq.heappush(self._waiting, (now + delay, job.index, job))
        return None

    def _check_pulse(self) -> None:
        now = time.monotonic()
        if not (self._fresh or self._waiting or self._flying):
            return
        if self._pulse.is_dead(now):
            raise self._dead()
        if self._pulse.take_probe(now):
            self._transport.send()

    def _dead(self) -> RunStopped:
        return RunStopped(
            f"{self._exchange.name} is not answering ({self._pulse.last_failure}). Check the address and "
            "that the server is running, then run it again; the answers so far are cached."
        )
