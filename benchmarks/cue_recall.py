"""Recall and false alarms of the default lexicon, beside spaCy's entities plus VADER's booster words.

Usage: python benchmarks/cue_recall.py DATA_DIR [--misses]. The baseline needs the `analyses` extra.
"""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from vaderSentiment.vaderSentiment import BOOSTER_DICT

from ablate.cues.finder import CueFinder
from ablate.cues.lexicon import load_lexicon
from ablate.text.parser import Parser

Flagged = list[tuple[int, int, str]]
"""Start, end, and `temporal` or `intensity`."""
Flagger = Callable[[Sequence[str]], list[Flagged]]


def lexicon_flagger(parser: Parser) -> Flagger:
    finder = CueFinder(load_lexicon(["default"]), parser)
    return lambda texts: [
        [(cue.start, cue.end, cue.category.partition(".")[0]) for cue in cues] for cues in finder.find(texts)
    ]


def baseline_flagger(parser: Parser) -> Flagger:
    return lambda texts: [
        [(ent.start_char, ent.end_char, "temporal") for ent in doc.ents if ent.label_ in ("DATE", "TIME")]
        + [(token.idx, token.idx + len(token), "intensity") for token in doc if token.lower_ in BOOSTER_DICT]
        for doc in parser.parse(texts)
    ]


def recall(rows: list[dict[str, Any]], kind: str, flagger: Flagger) -> tuple[int, list[str]]:
    """How many gold spans count, and those that no flagged cue overlaps."""
    total, misses = 0, []
    for row, flagged in zip(rows, flagger([row["text"] for row in rows]), strict=True):
        for span in row["spans"]:
            text, start, end = row["text"], span["start"], span["end"]
            words = text[start:end].lower().split()
            if span["kind"] == kind and len(words) <= 4 and words[0] not in ("when", "as"):
                total += 1
                if not any(first < end and start < last for first, last, _ in flagged):
                    misses.append(
                        f"{text[max(start - 30, 0) : start]}[{text[start:end]}]{text[end : end + 30]}"
                    )
    return total, misses


def false_alarms(texts: list[str], flagger: Flagger) -> tuple[int, list[str]]:
    return len(texts), [
        f"{[text[start:end] for start, end, _ in flagged]} in {text}"
        for text, flagged in zip(texts, flagger(texts), strict=True)
        if flagged
    ]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("--misses", action="store_true", help="list the lexicon's misses and false alarms")
    arguments = options.parse_args()

    def read(name: str) -> list[dict[str, Any]]:
        return [json.loads(line) for line in (arguments.data / name).read_text(encoding="utf-8").splitlines()]

    parser = Parser()
    flaggers = lexicon_flagger(parser), baseline_flagger(parser)

    def show(measure: str, results: list[tuple[int, list[str]]], of_faults: bool = False) -> None:
        shares = [len(faults) / total if of_faults else 1 - len(faults) / total for total, faults in results]
        print(f"{measure:<32}{results[0][0]:>6}{shares[0]:>10.1%}{shares[1]:>10.1%}")
        for fault in results[0][1] if arguments.misses else ():
            print(f"    {fault}")

    print(f"{'':<32}{'n':>6}{'lexicon':>10}{'baseline':>10}")
    for corpus, kind in (("ewt", "temporal"), ("ewt", "intensity"), ("gum", "temporal")):
        rows = read(f"cue_spans_{corpus}.jsonl")
        show(f"{corpus.upper()} {kind} recall", [recall(rows, kind, flagger) for flagger in flaggers])
    right = [row["rewrite"] for row in read("rewrites.jsonl") if row["right"]]
    show("right rewrites with a flag", [false_alarms(right, flagger) for flagger in flaggers], of_faults=True)


if __name__ == "__main__":
    main()
