"""How fast requests may go out, and when a server is past waiting for. Times are in seconds."""

import random

FIRST_BACKOFF = 0.25
LONGEST_BACKOFF = 4.0
LONGEST_PAUSE = 30.0
PROBE_AFTER = 10.0
DEAD_AFTER = 45.0
FAILURES_OF_THE_DEAD = 8
LIMITED_FOR_GOOD = 600.0


def backoff(failures: int) -> float:
    return min(FIRST_BACKOFF * 2.0 ** min(failures - 1, 16), LONGEST_BACKOFF) * random.uniform(0.5, 1)


class Pace:
    """A rate limit pauses all requests and halves their number, which then grows back with each answer."""

    def __init__(self, concurrency: int) -> None:
        self._concurrency = concurrency
        self.window = float(concurrency)
        self._pause = FIRST_BACKOFF
        self._limited_since: float | None = None
        self.resume_at = 0.0

    def answered(self) -> None:
        self.window = min(self.window + 0.5, self._concurrency)
        self._pause = FIRST_BACKOFF
        self._limited_since = None

    def limited(self, now: float, retry_after: float | None) -> None:
        if self._limited_since is None:
            self._limited_since = now
        if now >= self.resume_at:  # the refusals of one burst count once
            self.window = max(self.window / 2, 1)
            self.resume_at = now + (self._pause if retry_after is None else self._pause / 10)
            self._pause = min(self._pause * 2, LONGEST_PAUSE)
        self.resume_at = max(self.resume_at, now + (retry_after or 0))

    @property
    def is_hopeless(self) -> bool:
        return self._limited_since is not None and self.resume_at - self._limited_since > LIMITED_FOR_GOOD


class Pulse:
    """Tells a slow server from a dead one: a slow one still replies to a probe."""

    def __init__(self, now: float) -> None:
        self.has_replied = False
        self.heard_at = now
        self.last_failure = "no reply"
        self._probed_at = now
        self._failures_in_a_row = 0
        self._failing_since = self._failed_at = now

    def heard(self, now: float) -> None:
        self.has_replied = True
        self.heard_at = now

    def answered(self) -> None:
        self._failures_in_a_row = 0
        self.last_failure = "no reply"

    def failed(self, now: float, cause: str) -> None:
        if not self._failures_in_a_row:
            self._failing_since = now
        self._failures_in_a_row += 1
        self._failed_at = now
        self.last_failure = cause

    def take_probe(self, now: float) -> bool:
        is_due = now - max(self.heard_at, self._probed_at) > PROBE_AFTER
        if is_due:
            self._probed_at = now
        return is_due

    def is_dead(self, now: float) -> bool:
        """Silent, or giving nothing but failures, as a gateway does when the server behind it is gone."""
        failing_for = self._failed_at - self._failing_since
        only_fails = self._failures_in_a_row >= FAILURES_OF_THE_DEAD and failing_for > DEAD_AFTER
        return only_fails or now - self.heard_at > DEAD_AFTER
