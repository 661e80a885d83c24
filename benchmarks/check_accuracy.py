"""How many right rewrites `check` passes, and how many wrong ones.

python -m benchmarks.check_accuracy FILE... [--held-out] [--verifier MODEL]

Each row of a file has `original`, `rewrite`, `right` and `fault`.
"""

import argparse
import hashlib
import json
from collections import defaultdict
from pathlib import Path

import ablate
from ablate.cli.terminal import TerminalProgress


def is_held_out(original: str) -> bool:
    """The half of the originals that the checks were not developed on."""
    return hashlib.sha256(original.encode()).digest()[0] % 2 == 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--verifier")
    arguments = parser.parse_args()
    options = {"verifier": arguments.verifier} if arguments.verifier else {}
    for path in arguments.files:
        rows = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
        rows = [row for row in rows if is_held_out(row["original"]) or not arguments.held_out]
        texts = [{"original": row["original"], "rewrite": row["rewrite"]} for row in rows]
        passed = defaultdict(list)
        for row, checked in zip(
            rows, ablate.check(texts, progress=TerminalProgress(), **options), strict=True
        ):
            for group in ["right"] if row["right"] else ["wrong", f"wrong: {row['fault']}"]:
                passed[group].append(checked.passed)
        for group, results in sorted(passed.items()):
            print(f"{path.name}, {group}: {sum(results)} of {len(results)} pass", flush=True)


if __name__ == "__main__":
    main()
