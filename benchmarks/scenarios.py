"""Describes the generated benchmark and its gold set: python benchmarks/scenarios.py"""

import pandas as pd

from ablate.cues.finder import CueFinder
from ablate.cues.lexicon import DEFAULT, load_lexicon
from ablate.scenarios.generate import bundled_pairs, generate_pairs
from ablate.text.parser import Parser

SIDES = ["control", "experimental"]


def main() -> None:
    benchmark = generate_pairs()
    print(pd.DataFrame(benchmark.counts).to_string(index=False), f"\n{len(benchmark.rows)} pairs kept\n")

    pairs = pd.DataFrame(benchmark.rows)
    words = pairs[SIDES].map(lambda text: len(text.split()))
    print("Words in a passage")
    print(words.set_index(pairs["length"]).stack().groupby("length").quantile([0.05, 0.5, 0.95]).unstack())
    longer = pairs["experimental"].str.len() > pairs["control"].str.len()
    print("\nShare of pairs whose experimental side has more characters")
    print(longer.groupby([pairs["illusion"], pairs["length"]]).mean().unstack().round(2))

    gold = pd.DataFrame(bundled_pairs("gold"))
    finder = CueFinder(load_lexicon([DEFAULT]), Parser())
    cues = zip(*(finder.find(list(gold[side])) for side in SIDES), strict=True)
    categories = pd.Series([sorted({cue.category for cue in one + other}) for one, other in cues])
    print(f"\nGold pairs with a cue: {categories.map(bool).sum()} of {len(gold)}")
    print(categories.explode().value_counts().to_string())


if __name__ == "__main__":
    main()
