"""Time and memory of `cue-ablate compare` on simulated trials, by default as many as the paper's.

python benchmarks/compare_scale.py [--items 6684] [--judges 14]
"""

import argparse
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def write_trials(path: Path, items: int, judges: int) -> None:
    import numpy as np
    import pandas as pd

    random = np.random.default_rng(0)
    levels = {
        "judge": [f"judge-{number}" for number in range(judges)],
        "arm": ["original", "ablated"],
        "item": range(items),
        "question": ["character", "reader"],
        "answers": [2, 4],
        "order": ["first", "second"],
    }
    trials = pd.MultiIndex.from_product(levels.values(), names=levels).to_frame(index=False)
    cluster = random.integers(100, size=items)[trials["item"]]
    odds = (
        random.normal(1, 0.5, 100)[cluster]
        - 0.3 * (trials["arm"] == "ablated")
        + random.normal(size=len(trials))
    )
    decisive = np.where(trials["answers"] == 4, random.random(len(trials)), np.nan)
    trials.assign(
        item="item-" + trials["item"].astype(str),
        cluster=cluster,
        group=cluster % 5,
        repeat=0,
        chance=0.5,
        score=0.5 + np.tanh(odds / 2) * np.nan_to_num(decisive, nan=1) / 2,
        decisive=decisive,
        status_ablated="ablated",
    ).to_csv(path, index=False)
    print(f"{len(trials):,} trials, {path.stat().st_size / 1e6:.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=6684)
    parser.add_argument("--judges", type=int, default=14)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "trials.csv"
        # In a process of its own, or the command would inherit this one's peak memory.
        writer = multiprocessing.Process(target=write_trials, args=(path, options.items, options.judges))
        writer.start()
        writer.join()
        start = time.perf_counter()
        command = subprocess.Popen(
            [sys.executable, "-m", "ablate", "compare", path, "--json"], stdout=subprocess.DEVNULL
        )
        _, status, usage = os.wait4(command.pid, 0)
        seconds = time.perf_counter() - start
    if status:
        sys.exit("compare failed")
    gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e9 / 1024)
    print(f"{seconds:.1f} s, {usage.ru_utime + usage.ru_stime:.1f} s of CPU, {gigabytes:.2f} GB at most")


if __name__ == "__main__":
    main()
