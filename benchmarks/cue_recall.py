"""Recall and false alarms of the default lexicon, beside spaCy's entities plus VADER's booster words.

Usage: python benchmarks/cue_recall.py DATA_DIR [--misses]. The baseline needs the `analyses` extra.
"""

import argparse
import json
import tomllib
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
WRITTEN_SETS = sorted((Path(__file__).parent / "data").glob("cues_model_written_*.toml"))


def read_written(path: Path) -> tuple[list[dict[str, Any]], list[str]]:
    """A model-written set's sentences with a bracketed cue, as rows with spans, and those with no cue."""
    groups = tomllib.loads(path.read_text(encoding="utf-8"))
    cue_free = groups.pop("none").splitlines()
    rows = [
        {
            "text": line.replace("[", "").replace("]", ""),
            "spans": [{"start": line.index("["), "end": line.index("]") - 1, "kind": name.partition(".")[0]}],
        }
        for name, lines in groups.items()
        for line in lines.splitlines()
    ]
    return rows, cue_free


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


def is_scored(phrase: str) -> bool:
    """The public sets also label whole clauses, which are no cues."""
    words = phrase.lower().split()
    return len(words) <= 4 and words[0] not in ("when", "as")


def recall(rows: list[dict[str, Any]], kind: str, flagger: Flagger) -> tuple[int, list[str]]:
    """How many gold spans count, and those that no flagged cue overlaps."""
    total, misses = 0, []
    for row, flagged in zip(rows, flagger([row["text"] for row in rows]), strict=True):
        for span in row["spans"]:
            text, start, end = row["text"], span["start"], span["end"]
            if span["kind"] == kind:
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
        for row in rows:
            row["spans"] = [s for s in row["spans"] if is_scored(row["text"][s["start"] : s["end"]])]
        show(f"{corpus.upper()} {kind} recall", [recall(rows, kind, flagger) for flagger in flaggers])
    right = [row["rewrite"] for row in read("rewrites.jsonl") if row["right"]]
    show("right rewrites with a flag", [false_alarms(right, flagger) for flagger in flaggers], of_faults=True)
    for number, path in enumerate(WRITTEN_SETS, 1):
        rows, cue_free = read_written(path)
        for kind in ("temporal", "intensity"):
            show(f"set {number} {kind} recall", [recall(rows, kind, flagger) for flagger in flaggers])
        alarms = [false_alarms(cue_free, flagger) for flagger in flaggers]
        show(f"set {number} cue-free with a flag", alarms, of_faults=True)


if __name__ == "__main__":
    main()
