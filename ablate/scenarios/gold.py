"""The gold set: generated pairs that were read through one by one. Model-written and model-labelled."""

import csv
from pathlib import Path

from ablate.scenarios.template import ILLUSIONS

DEMO_PER_ILLUSION = 8
_HARD = ("familiarity-dinner-1", "familiarity-tea-1", "order-lab-bench-1")


def gold_pairs() -> list[dict[str, str]]:
    with Path(__file__).with_name("gold.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def demo_pairs() -> list[dict[str, str]]:
    """The first gold pair of each illusion's first eight short templates."""
    firsts: dict[str, dict[str, dict[str, str]]] = {illusion: {} for illusion in ILLUSIONS}
    for pair in gold_pairs():
        if pair["length"] == "short":
            firsts[pair["illusion"]].setdefault(pair["template"], pair)
    return [pair for by_template in firsts.values() for pair in [*by_template.values()][:DEMO_PER_ILLUSION]]


def hard_pairs() -> list[dict[str, str]]:
    """Gold pairs that rules alone can't rewrite. With them the demo shows the LLM at work, and rejections."""
    return [pair for pair in gold_pairs() if pair["id"] in _HARD]
