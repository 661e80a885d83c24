"""`generate`."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from ablate.api.options import File
from ablate.errors import InputError
from ablate.new_files import write_table
from ablate.progress import SILENT, Progress
from ablate.scenarios.generate import Benchmark, bundled_pairs, generate_pairs


def generate(
    out: File | None = None,
    *,
    seed: int = 0,
    per_illusion: int = 2000,
    templates: Sequence[File] = (),
    gold: bool = False,
    progress: Progress = SILENT,
) -> Benchmark:
    """The temporal-illusion benchmark, or with `gold` its bundled gold set. Also written to `out`."""
    if gold and (seed or templates or per_illusion != 2000):
        raise InputError(
            "The gold set is fixed. Leave out --gold, or --seed, --per-illusion and --templates."
        )
    if gold:
        benchmark = Benchmark(bundled_pairs("gold"), ())
    else:
        files = [Path(file) for file in templates]
        benchmark = generate_pairs(seed=seed, per_illusion=per_illusion, templates=files, progress=progress)
    if out:
        write_table(pd.DataFrame(benchmark.rows), Path(out))
    return benchmark
