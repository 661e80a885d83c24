"""Requests in flight. They have an event loop and thread of their own, since a notebook's loop is taken."""

import asyncio
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

import openai

from ablate.models.hosted.endpoint import Endpoint
from ablate.models.hosted.exchange import Job
from ablate.models.hosted.failures import NO_REPLY, Response, parse_body

TIMEOUT = openai.Timeout(600, connect=10)


class Transport:
    def __init__(self, endpoint: Endpoint) -> None:
        options = endpoint.client_options()
        # The default connection pool takes time in the square of its size.
        http = openai.DefaultAioHttpClient()
        self._client = openai.AsyncOpenAI(**options, http_client=http, max_retries=0, timeout=TIMEOUT)
        self._arrivals: SimpleQueue[tuple[Job | None, Response]] = SimpleQueue()
        self._outbox: asyncio.Queue[tuple[Job | None, dict[str, Any] | None] | None] = asyncio.Queue()
        self._loop = asyncio.new_event_loop()
        self._is_open = True
        serve = partial(asyncio.run, self._serve(), loop_factory=lambda: self._loop)
        self._thread = threading.Thread(target=serve, name="cue-ablate requests", daemon=True)
        self._thread.start()

    def send(self, job: Job | None = None, body: dict[str, Any] | None = None) -> None:
        """With no job, it asks for the list of models, only to see whether anything replies."""
        self._loop.call_soon_threadsafe(self._outbox.put_nowait, (job, body))

    def receive(self, wait: float) -> tuple[Job | None, Response] | None:
        try:
            return self._arrivals.get(timeout=max(wait, 0))
        except Empty:
            return None

    def close(self) -> None:
        """Abandons what is in flight. What has arrived can still be received."""
        if self._is_open:
            self._is_open = False
            self._loop.call_soon_threadsafe(self._outbox.put_nowait, None)
            self._thread.join(timeout=2)

    async def _serve(self) -> None:
        async with self._client, asyncio.TaskGroup() as calls:
            while request := await self._outbox.get():
                calls.create_task(self._call(*request))
            calls.cancel()

    async def _call(self, job: Job | None, body: dict[str, Any] | None) -> None:
        # Plain JSON both ways: the typed interface spends more time on its models than on the request.
        try:
            if body is None:
                content = await self._client.get("/models", cast_to=bytes)
            else:
                content = await self._client.post("/chat/completions", cast_to=bytes, body=body)
            response = Response(200, parse_body(content))
        except Exception as error:  # whatever it is, the waiting thread must hear of it
            response = error_response(error)
        self._arrivals.put((job, response))


def error_response(error: Exception) -> Response:
    if not isinstance(error, openai.APIStatusError):
        return Response(NO_REPLY, str(error.__cause__ or "") or str(error))
    headers = error.response.headers
    seconds = None
    with suppress(KeyError, ValueError):
        seconds = parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time()
    with suppress(KeyError, ValueError):
        seconds = float(headers["retry-after"])
    with suppress(KeyError, ValueError):
        seconds = float(headers["retry-after-ms"]) / 1000
    return Response(error.status_code, error.body, seconds if seconds is None or seconds >= 0 else None)


@contextmanager
def deferred_interrupt() -> Iterator[threading.Event]:
    """Ctrl-C sets the event and is raised on leaving, so that it can't fall between receiving and caching."""
    pressed = threading.Event()
    previous = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(previous):
        yield pressed
        return

    def defer(*_: object) -> None:
        signal.signal(signal.SIGINT, previous)  # a second Ctrl-C doesn't wait
        pressed.set()

    signal.signal(signal.SIGINT, defer)
    try:
        yield pressed
    finally:
        signal.signal(signal.SIGINT, previous)
    if pressed.is_set():
        raise KeyboardInterrupt
