"""Request rate and client CPU against a loopback server with 200 ms latency, 64 requests at once.

Run from the repository's root: python -m benchmarks.hosted_speed --inspect-python PYTHON
where PYTHON belongs to an environment with `pip install inspect-ai openai`.

A "study" is a whole evaluation with its saved results; "calls" are the model layer alone.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time

from benchmarks import hosted_clients
from tests.models.scripted_server import ScriptedServer, completion

LATENCY = 0.2
IDEAL_RATE = hosted_clients.CONCURRENCY / LATENCY
REPLY = completion("A", top={"A": 0.6, "B": 0.3} | {f"word{n}": 0.001 for n in range(18)})


def measure(python: str, client: str, requests: int) -> tuple[float, float]:
    """Prints a row, and returns the CPU seconds without and with start-up."""
    with (
        ScriptedServer(lambda body: REPLY, latency=LATENCY) as server,
        tempfile.TemporaryDirectory() as cache,
    ):
        start = time.monotonic()
        output = subprocess.check_output(
            [python, hosted_clients.__file__, client, server.url, str(requests)],
            env=os.environ | {"CUE_ABLATE_CACHE": cache},
        )
        whole = time.monotonic() - start
    answered, cpu, cpu_with_start = map(float, output.split()[-3:])
    if not answered == len(server.bodies) == requests:
        sys.exit(f"{client} sent {len(server.bodies)} requests and had {answered:g} answers, not {requests}.")
    asking = server.times[-1] + LATENCY - server.times[0]
    shares = (f"{requests / seconds / IDEAL_RATE:.1%}" for seconds in (asking, whole))
    rates = (f"{requests / seconds:.0f}" for seconds in (cpu, cpu_with_start))
    print(
        f"{client:15} of the ideal rate: {' / '.join(shares):15} requests a CPU second: {' / '.join(rates)}"
    )
    return cpu, cpu_with_start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--inspect-python", metavar="PYTHON")
    parser.add_argument("--waves", type=int, default=100, help="of 64 requests each")
    arguments = parser.parse_args()
    requests = arguments.waves * hosted_clients.CONCURRENCY
    print(f"{requests:,} requests; each figure is without / with start-up.")
    for level in ("study", "calls"):
        ours = measure(sys.executable, f"ablate_{level}", requests)
        if arguments.inspect_python:
            theirs = measure(arguments.inspect_python, f"inspect_{level}", requests)
            ratios = (f"{their / our:.1f}" for our, their in zip(ours, theirs, strict=True))
            print(f"{level}: {' / '.join(ratios)} times Inspect's requests a CPU second")


if __name__ == "__main__":
    main()
