"""How many items survive rewriting, how long it takes, and a blind sheet of the accepted rewrites to label.

python -m benchmarks.rewriting DATA_DIR OUT_DIR [--only sentences pairs] [--rewriter MODEL --verifier MODEL]
"""

import argparse
import json
import random
import time
from pathlib import Path

import pandas as pd

import ablate
from ablate.cli.terminal import TerminalProgress
from ablate.scenarios.generate import bundled_pairs
from ablate.study.run_folder import RunFolder

SET_ASIDE = 600
"""The last rows of natural_sentences.jsonl, which nothing was developed on."""


def fresh_pairs(count: int) -> list[dict[str, str]]:
    """New fillings of the bundled templates."""
    gold = {pair["experimental"] for pair in bundled_pairs("gold")}
    rows = [row for row in ablate.generate(seed=7, per_illusion=100).rows if row["experimental"] not in gold]
    return random.Random(0).sample(rows, count)


def short_reviews(data: Path, count: int) -> list[dict[str, str]]:
    """One side of each of the shortest reviews, leaving out those of review_pairs.csv."""
    reviews = pd.read_csv(data / "imdb_counterfactual.tsv", sep="\t").drop_duplicates("batch_id")
    reviews = reviews[~reviews["batch_id"].isin(pd.read_csv(data / "review_pairs.csv")["id"])]
    return [{"text": text} for text in sorted(reviews["Text"], key=len)[:count]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--only", nargs="+", choices=["sentences", "pairs", "llm-only", "reviews"])
    parser.add_argument("--items", type=int, default=30, help="pairs or reviews")
    parser.add_argument("--rewriter")
    parser.add_argument("--verifier")
    parser.add_argument("--concurrency", type=int)
    arguments = parser.parse_args()
    lines = (arguments.data / "natural_sentences.jsonl").read_text(encoding="utf-8").splitlines()
    studies = {
        "sentences": lambda: ([json.loads(line) for line in lines[-SET_ASIDE:]], {}),
        "pairs": lambda: (fresh_pairs(arguments.items), {}),
        "llm-only": lambda: (fresh_pairs(arguments.items), {"llm_only": True}),
        "reviews": lambda: (short_reviews(arguments.data, arguments.items), {"cues": "intensity"}),
    }
    models = {name: getattr(arguments, name) for name in ("rewriter", "verifier", "concurrency")}
    for name in arguments.only or studies:
        rows, options = studies[name]()
        start, out = time.perf_counter(), arguments.out / name
        [funnel] = ablate.rewrite(rows, out=out, progress=TerminalProgress(), **models, **options).funnel
        seconds = (time.perf_counter() - start) / max(sum(funnel.authors.values()), 1)
        print(
            f"{name}: {funnel.kept} of {funnel.eligible} items with cues survive; sentences by "
            f"{funnel.authors}; {seconds:.1f} s an accepted sentence",
            flush=True,
        )
        kept = [(o.id, o.original, o.rewrite) for o in RunFolder(out).outcomes() if o.kept]
        sheet = pd.DataFrame(kept, columns=["id", "original", "rewrite"]).sample(frac=1, random_state=0)
        sheet.to_json(arguments.out / f"{name}-to-label.jsonl", orient="records", lines=True)


if __name__ == "__main__":
    main()
