"""How often `discover` reports any word once the answers are shuffled.

python benchmarks/discover_false_alarms.py DATA_DIR [RUNS]
"""

import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from ablate.discovery.ranking import LEVEL, rank
from ablate.discovery.words import WordTable, word_table
from ablate.items.columns import Columns
from ablate.items.item_set import read_items

rng = np.random.default_rng(0)


def table_of(path: Path, sample: int | None = None, **columns: str) -> WordTable:
    item_set = read_items(path, Columns.parse(columns, ""), sample=sample)
    return word_table(item_set.items, item_set.ablated_fields)


def shuffled_labels(table: WordTable) -> np.ndarray:
    """A cluster's items all get one label, which is the hardest case for a test."""
    return rng.permutation(table.target)[table.clusters]


def shuffled_sides(table: WordTable) -> np.ndarray:
    first = (rng.random(len(table.items)) < 0.5)[table.clusters]
    return np.column_stack([first, ~first]).ravel()


def show(name: str, table: WordTable, shuffle: Callable[[WordTable], np.ndarray], runs: int) -> None:
    alarms = sum(rank(replace(table, target=shuffle(table)))[0].q < LEVEL for _ in range(runs))
    print(f"{name}: {alarms} of {runs} runs report a word")


def main(data: Path, runs: int) -> None:
    snli = table_of(data / "snli.csv", 2000, text="hypothesis")
    show("2,000 SNLI hypotheses", snli, shuffled_labels, runs)
    premises = table_of(data / "snli.csv", 2000, text="premise", cluster="premise")
    show("2,000 SNLI premises, in clusters", premises, shuffled_labels, runs)
    show("COPA", table_of(data / "copa.jsonl"), shuffled_sides, runs)
    gold = table_of(Path(__file__).parent.parent / "reports" / "gold.csv")
    show("the gold pairs, in clusters", gold, shuffled_sides, runs)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 300)
