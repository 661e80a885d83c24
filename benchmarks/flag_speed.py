"""`ablate.flag` beside the bare spaCy pipeline, on the same texts: the best of three runs each.

python -m benchmarks.flag_speed DATA_DIR
"""

import sys
import timeit
from pathlib import Path

import pandas as pd

import ablate
from ablate.text.parser import Parser


def main() -> None:
    data = Path(sys.argv[1])
    sets = {
        "sentences": pd.read_json(data / "cue_spans_ewt.jsonl", lines=True)["text"],
        "reviews": pd.read_csv(data / "imdb_counterfactual.tsv", sep="\t")["Text"].head(120),
    }
    nlp = Parser().nlp
    for name, column in sets.items():
        texts = column.drop_duplicates().tolist()
        rows = [{"text": text} for text in texts]
        bare = min(timeit.repeat(lambda texts=texts: list(nlp.pipe(texts)), number=1, repeat=3))
        ours = min(timeit.repeat(lambda rows=rows: ablate.flag(rows), number=1, repeat=3))
        print(f"{len(texts):,} {name}: spaCy {bare:.1f} s, flag {ours:.1f} s: {bare / ours:.0%} of its rate")


if __name__ == "__main__":
    main()
