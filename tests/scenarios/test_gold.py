from collections import Counter

from ablate.scenarios.generate import bundled_pairs
from ablate.scenarios.template import ILLUSIONS


def test_gold_is_the_first_three_pairs_of_each_template(default_set):
    seen = Counter()
    firsts = []
    for row in default_set.rows:
        seen[row["template"]] += 1
        if seen[row["template"]] <= 3:
            firsts.append(row)
    assert bundled_pairs("gold") == firsts


def test_gold_is_balanced():
    sizes = Counter(pair["illusion"] for pair in bundled_pairs("gold"))
    assert tuple(sizes) == ILLUSIONS
    assert min(sizes.values()) == max(sizes.values()) >= 60
