"""Times every command and its Python twin on a small input and on one ten times its size.

The command's time includes start-up. The twin's is for the call alone, after its module is imported.
Rules rewrite and a small model judges, so that the toolkit's own time shows.

    python -m benchmarks.commands
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pandas as pd

import ablate
from benchmarks.cold_cache import cold_cache

JUDGE = "hf:google/flan-t5-small"
TWIN = "import ablate, time; f = ablate.{0}; t = time.perf_counter(); f({1}); print(time.perf_counter() - t)"
# Name -> the command's arguments, and the twin's function and arguments. Later ones use earlier ones' files.
COMMANDS = {
    "flag": ("flag pairs.csv", "flag", "'pairs.csv'"),
    "rewrite": (
        "rewrite pairs.csv --rewriter rules --out a",
        "rewrite",
        "'pairs.csv', rewriter='rules', out='a'",
    ),
    "judge": (f"judge pairs.csv --judge {JUDGE} --out b", "judge", f"'pairs.csv', judge='{JUDGE}', out='b'"),
    "run": (
        f"run pairs.csv --rewriter rules --judge {JUDGE} --out c",
        "run",
        f"'pairs.csv', rewriter='rules', judge='{JUDGE}', out='c'",
    ),
    "compare": ("compare c/trials.csv", "compare", "'c/trials.csv'"),
    "report": ("report c", "report", "'c'"),
    "review": ("review c", "review", "'c'"),
    "analyze confounds": ("analyze confounds c", "analyze_confounds", "'c'"),
    "generate": ("generate --per-illusion {size}0 --out g.csv", "generate", "'g.csv', per_illusion={size}0"),
    "flag, one long text": ("flag long.csv", "flag", "'long.csv'"),
    "rewrite, one long text": (
        "rewrite long.csv --rewriter rules --out d",
        "rewrite",
        "'long.csv', rewriter='rules', out='d'",
    ),
}


def write_inputs(folder: Path, size: int) -> None:
    rows = random.Random(size).sample(ablate.generate(seed=7, per_illusion=max(size, 24)).rows, size)
    pairs = pd.DataFrame(rows)
    pairs.to_csv(folder / "pairs.csv", index=False)
    pd.DataFrame({"text": [" ".join(pairs["control"])[:100_000]]}).to_csv(folder / "long.csv", index=False)


def timed(arguments: list[str], folder: Path, environment: dict[str, str]) -> tuple[float, float, bytes]:
    """Seconds, peak megabytes and standard output."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        child = subprocess.Popen(
            [sys.executable, *arguments], cwd=folder, env=environment, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        output.seek(0)
        printed = output.read()
    if status:
        sys.exit(f"{arguments} failed:\n{printed.decode()}")
    return seconds, usage.ru_maxrss / 1024, printed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=20, help="pairs in the small input")
    size = parser.parse_args().size
    with cold_cache() as command_cache, cold_cache() as twin_cache, tempfile.TemporaryDirectory() as scratch:
        print(f"--help: {timed(['-m', 'ablate', '--help'], Path(scratch), command_cache)[0]:.2f} s")
        folders = {
            (n, way): Path(scratch, f"{n}-{way}") for n in (size, size * 10) for way in ("command", "twin")
        }
        for (n, _), folder in folders.items():
            folder.mkdir()
            write_inputs(folder, n)
        print(f"| pairs: {size} / {size * 10} | command, s | Python, s | peak MB |\n|---|---|---|---|")
        for name, (command, function, arguments) in COMMANDS.items():
            # `run` finds in the cache what `rewrite` and `judge` asked, and pays for the ablated arm alone.
            cells = []
            for n in (size, size * 10):
                words = command.format(size=n).split()
                seconds, memory, _ = timed(["-m", "ablate", *words], folders[n, "command"], command_cache)
                code = TWIN.format(function, arguments.format(size=n))
                twin = float(timed(["-c", code], folders[n, "twin"], twin_cache)[2].split()[-1])
                cells.append((f"{seconds:.1f}", f"{twin:.1f}", f"{memory:.0f}"))
            print(
                f"| {name} | " + " | ".join(" / ".join(pair) for pair in zip(*cells, strict=True)) + " |",
                flush=True,
            )


if __name__ == "__main__":
    main()
