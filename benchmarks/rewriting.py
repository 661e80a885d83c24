"""How many items survive rewriting, and a random sample of the accepted rewrites to read.

python -m benchmarks.rewriting DATA_DIR
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

import pandas as pd

import ablate
from ablate.cli.terminal import TerminalProgress
from ablate.rewriting.outcome import Outcome
from ablate.scenarios.gold import demo_pairs, gold_pairs
from ablate.study.run_folder import RunFolder

PASSAGES = Path(__file__).parent / "data" / "passages_model_written.csv"


def rewrite(rows: list[dict[str, str]], **options) -> list[Outcome]:
    with tempfile.TemporaryDirectory() as out:
        ablate.rewrite(rows, out=out, progress=TerminalProgress(), **options)
        return RunFolder(Path(out)).outcomes()


def show_survival(name: str, rows: list[dict[str, str]], outcomes: list[Outcome]) -> None:
    eligible, kept = Counter(), Counter()
    for row, outcome in zip(rows, outcomes, strict=True):
        for group in dict.fromkeys(["all", row.get("illusion", "all")]):
            eligible[group] += outcome.status != "no_cues"
            kept[group] += outcome.kept
    cells = (
        f"{group} {kept[group]}/{count} ({kept[group] / count:.0%})" for group, count in eligible.items()
    )
    print(f"{name}: {', '.join(cells)}; {len(rows) - eligible['all']} without cues", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=["demo", "gold", "llm-only", "passages", "stories"])
    parser.add_argument("--seed", type=int, default=0, help="of the sample to read")
    arguments = parser.parse_args()
    stories = pd.read_csv(arguments.data / "stories.csv").head(60).to_dict("records")
    studies = {
        "demo": (demo_pairs(), {}),
        "llm-only": (demo_pairs(), {"llm_only": True}),
        "gold": (gold_pairs(), {}),
        "stories": (stories, {}),
        "passages": (pd.read_csv(PASSAGES).to_dict("records"), {}),
    }
    for name in arguments.only or studies:
        rows, options = studies[name]
        outcomes = rewrite(rows, **options)
        show_survival(name, rows, outcomes)
        if name in ("stories", "passages"):
            accepted = [outcome for outcome in outcomes if outcome.kept]
            for outcome in random.Random(arguments.seed).sample(accepted, min(50, len(accepted))):
                print(f"\n{outcome.id}\n  {outcome.original['text']}\n  {outcome.rewrite['text']}")


if __name__ == "__main__":
    main()
