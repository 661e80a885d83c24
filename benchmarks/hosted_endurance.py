"""Judges 100,000 trials against a loopback server that fails 5% of requests, killing the client twice.

Run from the repository's root: python -m benchmarks.hosted_endurance
"""

import argparse
import csv
import os
import random
import re
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.hosted_clients import CONCURRENCY, QUESTION, pairs
from tests.models.scripted_server import HANG_UP, Http, ScriptedServer, completion, error, prompt_of

FAILURE_RATE = 0.05
FAILURES = (
    error(500),
    error(503),
    error(429, headers={"retry-after-ms": "5"}),
    Http(502, "<html>Bad gateway</html>"),
    Http(200, {"choices": None, "error": {"message": "The provider failed"}}),
    HANG_UP,
)


def true_score(item: int) -> float:
    """Differs from item to item, so that an answer filed under another trial shows."""
    return 0.05 + 0.9 * (item % 997) / 997


class Flaky:
    def __init__(self) -> None:
        self.random = random.Random(0)
        self.answered: Counter[tuple[str, str]] = Counter()
        self.failed = 0

    def __call__(self, body: dict) -> object:
        if self.random.random() < FAILURE_RATE:
            self.failed += 1
            return self.random.choice(FAILURES)
        verb, item = re.findall(r"Passage A: Visitor (\w+) at desk (\d+)", prompt_of(body))[0]
        self.answered[verb, item] += 1
        first = true_score(int(item)) if verb == "paced" else 1 - true_score(int(item))
        return completion("A" if first > 0.5 else "B", top={"A": first, "B": 1 - first})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--requests", type=int, default=100_000)
    requests = parser.parse_args().requests // 2 * 2
    script = Flaky()
    with tempfile.TemporaryDirectory() as name, ScriptedServer(script, record=False) as server:
        folder = Path(name)
        with (folder / "pairs.csv").open("w", newline="") as file:
            writer = csv.writer(file)
            writer.writerow(["id", "control", "experimental"])
            writer.writerows([item, *pair] for item, pair in enumerate(pairs(requests)))
        command = [
            sys.executable,
            "-m",
            "ablate",
            "judge",
            "pairs.csv",
            "--judge",
            server.model,
            "--out",
            "out",
        ]
        command += ["--question", QUESTION, "--concurrency", str(CONCURRENCY)]
        environment = os.environ | {"CUE_ABLATE_CACHE": str(folder / "cache")}
        for kill_at in (requests // 3, 2 * requests // 3, None):
            with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as client:
                while client.poll() is None:
                    if kill_at and len(script.answered) >= kill_at:
                        client.kill()
                    time.sleep(0.05)
            print(f"The client ended with status {client.returncode} after {len(script.answered):,} answers.")
        with (folder / "out" / "trials.csv").open(newline="", encoding="utf-8-sig") as file:
            scores = [(int(trial["item"]), float(trial["score"] or "nan")) for trial in csv.DictReader(file)]

    right = sum(abs(score - true_score(item)) < 1e-6 for item, score in scores)
    twice = script.answered.total() - len(script.answered)
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (
        1e6 if sys.platform == "darwin" else 1e6 / 1024
    )
    print(f"Failures served: {script.failed:,}")
    print(f"Trials with the right score: {right:,} of {requests:,}")
    print(f"Answered twice: {twice} (at most {2 * CONCURRENCY} can have been in flight)")
    print(f"The client's peak memory: {peak:.0f} MB")
    sys.exit(client.returncode != 0 or right != requests or twice > 2 * CONCURRENCY or peak >= 1000)


if __name__ == "__main__":
    main()
