"""How many right rewrites the default checks keep and how many wrong ones they pass, beside simpler checks.

Usage: python benchmarks/check_accuracy.py DATA_DIR [--errors]
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ablate.checks.content import Likeness, similarities

from ablate.checks.checker import Checker
from ablate.checks.profile import Profile, load_profile
from ablate.checks.result import Candidate
from ablate.cues.finder import CueFinder
from ablate.cues.lexicon import load_lexicon
from ablate.models.pool import ModelPool
from ablate.models.protocols import TextRequest
from ablate.text.parser import Parser

EMBEDDER = "hf:sentence-transformers/all-MiniLM-L6-v2"
ENTAILER = "hf:cross-encoder/nli-deberta-v3-small"
OWN_ROWS = Path(__file__).parent / "data" / "rewrites_model_written.jsonl"
CUE_FAULTS = ("cue_left", "cue_swapped")

Row = dict[str, Any]


def read(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def verdicts(rows: Sequence[Row], checker: Checker, pool: ModelPool) -> dict[str, list[bool]]:
    """For each method, whether it passes each row. Our checks' reasons are added to the rows."""
    results = checker.check([Candidate(row["original"], row["rewrite"]) for row in rows], stop_early=True)
    for row, checks in zip(rows, results, strict=True):
        row["reasons"] = [check.reason for check in checks if not check.passed]

    def entails(premise: str, hypothesis: str) -> list[bool]:
        requests = [TextRequest(row[premise], row[hypothesis]) for row in rows]
        answers = pool.open(ENTAILER).ask("classify", requests, "")
        return [(answer.probabilities or {}).get("entailment", 0) >= 0.5 for answer in answers]

    cosines = similarities([Likeness([row["original"]], [row["rewrite"]]) for row in rows], pool, EMBEDDER)
    forward, backward = entails("original", "rewrite"), entails("rewrite", "original")
    return {
        "our checks": [not row["reasons"] for row in rows],
        "cosine >= 0.85": [(cosine or 0) >= 0.85 for cosine in cosines],
        "entailed": forward,
        "entailed both ways": [one and other for one, other in zip(forward, backward, strict=True)],
    }


def print_table(title: str, groups: dict[str, list[int]], passed: dict[str, list[bool]]) -> None:
    print(f"\n{title}: share passed\n\n| rows | n | {' | '.join(passed)} |\n|{'---|' * (len(passed) + 2)}")
    for name, indices in groups.items():
        shares = (f"{sum(method[i] for i in indices) / len(indices):.0%}" for method in passed.values())
        print(f"| {name} | {len(indices)} | {' | '.join(shares)} |")


def fault_groups(rows: Sequence[Row]) -> dict[str, list[int]]:
    wrong = [i for i, row in enumerate(rows) if not row["right"]]
    return {
        "right": [i for i, row in enumerate(rows) if row["right"]],
        "wrong": wrong,
        "wrong, but for faults of cues": [i for i in wrong if rows[i]["fault"] not in CUE_FAULTS],
    } | {
        fault: [i for i in wrong if rows[i]["fault"] == fault]
        for fault in sorted({rows[i]["fault"] for i in wrong})
    }


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    arguments.add_argument("--errors", action="store_true", help="list the rewrites that our checks misjudge")
    options = arguments.parse_args()
    pool, finder = ModelPool(), CueFinder(load_lexicon(["default"]), Parser())

    for path in (options.data / "rewrites.jsonl", OWN_ROWS):
        rows = read(path)
        passed = verdicts(rows, Checker(load_profile("default"), finder, pool), pool)
        print_table(path.name, fault_groups(rows), passed)
        for row in rows:
            if options.errors and row["right"] == bool(row["reasons"]):
                print(f"{row['id']}: {row['original']} => {row['rewrite']} {row['reasons']}")

    # Paraphrases keep their cues, so these are the placebo's checks, less those that are not about meaning.
    others = ("cues_kept", "reworded", "passage", "grammar")
    meaning = {name: check for name, check in load_profile("placebo").checks.items() if name not in others}
    rows = read(options.data / "paws.jsonl")
    groups = {
        name: [i for i, row in enumerate(rows) if row["same"] == same]
        for name, same in (("same meaning", True), ("other meaning", False))
    }
    print_table("paws.jsonl", groups, verdicts(rows, Checker(Profile(meaning, True), finder, pool), pool))


if __name__ == "__main__":
    main()
