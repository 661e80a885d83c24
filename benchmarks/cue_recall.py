"""Recall of the default lexicon on set-aside sentences, beside spaCy's entities and VADER's boosters.

python -m benchmarks.cue_recall DATA_DIR. The baseline needs the `analyses` extra.
"""

import argparse
import csv
import json
from pathlib import Path

from vaderSentiment.vaderSentiment import BOOSTER_DICT

from ablate.cues.finder import CueFinder, protected_spans
from ablate.cues.lexicon import load_lexicon
from ablate.text.parser import Parser
from benchmarks.rewriting import SET_ASIDE

LABELS = Path(__file__).parent / "data" / "cues_model_labelled.tsv"
"""A row for each cue of the set-aside sentences, whose lines count from 1."""

type Spans = list[tuple[int, int]]


def overlap(these: Spans, those: Spans) -> bool:
    return any(
        start < other_end and other_start < end for start, end in these for other_start, other_end in those
    )


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path)
    lines = (arguments.parse_args().data / "natural_sentences.jsonl").read_text().splitlines()
    texts = [json.loads(line)["text"] for line in lines[-SET_ASIDE:]]
    labels = list(csv.DictReader(LABELS.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))
    labelled = [(row["kind"], int(row["line"]) - 1, row["cue"]) for row in labels]
    parser = Parser()
    flags = {
        "lexicon": [
            [(cue.start, cue.end) for cue in cues]
            for cues in CueFinder(load_lexicon(["default"]), parser).find(texts)
        ],
        "baseline": [
            [(entity.start_char, entity.end_char) for entity in doc.ents if entity.label_ in ("DATE", "TIME")]
            + [(token.idx, token.idx + len(token)) for token in doc if token.lower_ in BOOSTER_DICT]
            for doc in parser.parse(texts)
        ],
    }
    cue_free = set(range(len(texts))) - {line for _, line, _ in labelled}
    for name, flagged in flags.items():
        for kind in ("temporal", "intensity"):
            found = [
                overlap(protected_spans(texts[n], [cue]), flagged[n])
                for own, n, cue in labelled
                if own == kind
            ]
            print(f"{name}, {kind} cues found: {sum(found)} of {len(found)} ({sum(found) / len(found):.1%})")
        alarms = sum(bool(flagged[n]) for n in cue_free)
        print(f"{name}, cue-free sentences with a flag: {alarms} of {len(cue_free)}")


if __name__ == "__main__":
    main()
