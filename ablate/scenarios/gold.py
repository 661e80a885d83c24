"""The bundled sets of pairs. Both are model-written."""

import csv
from pathlib import Path


def gold_pairs() -> list[dict[str, str]]:
    """Generated pairs that a model read through one by one."""
    return _read("gold.csv")


def demo_pairs() -> list[dict[str, str]]:
    """Restaurant reviews that differ in cues, and in one of two groups also in how good the food was."""
    return _read("demo.csv")


def _read(name: str) -> list[dict[str, str]]:
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
