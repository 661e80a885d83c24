"""The shares kept of labelled items whose answer needs its cue, and of the others.

python -m benchmarks.gold_answers FILE [--rewriter MODEL] [--verifier MODEL]

FILE has a JSON object a line, with `id`, `text`, `choices`, `label` and `needed` (true or false).
"""

import argparse
import json
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import ablate


def read_lines(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--rewriter", default=argparse.SUPPRESS)
    parser.add_argument("--verifier", default=argparse.SUPPRESS)
    models = vars(parser.parse_args())
    rows = read_lines(models.pop("file"))
    with TemporaryDirectory() as folder:
        items = [{name: row[name] for name in ("id", "text", "choices", "label")} for row in rows]
        report = ablate.rewrite(items, out=Path(folder, "run"), **models)
        statuses = {line["id"]: line["status"] for line in read_lines(Path(folder, "run", "items.jsonl"))}
    for name, needed in (("need their cue", True), ("others", False)):
        own = Counter(statuses[str(row["id"])] for row in rows if row["needed"] == needed)
        print(f"{name}: {own['ablated'] / own.total():.0%} of {own.total()} kept; {dict(own)}")
    print(report.run.gold_check_in_words())


if __name__ == "__main__":
    main()
