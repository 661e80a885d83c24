"""How often intervals cover the truth, and how often `unchanged` or "some is left" is said falsely.

python benchmarks/coverage_simulation.py [--studies 4000] [--seed 0]
"""

import argparse
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ablate.reporting.allowances import FAULTY_SENTENCES, exceeds
from ablate.stats.intervals import Codes, Design, Floats, fieller
from ablate.stats.results import Margins
from ablate.stats.verdicts import Sample, decide

MARGINS = Margins(0.05, 0.25)
SIZES = ((6, 45), (10, 45), (20, 225))
UNCHANGED_SIZES = ((10, 45), (20, 225), (40, 400), (100, 1000), (300, 1500))

Study = tuple[Floats, Floats, np.ndarray]
"""Each item's before and after, from chance, and whether it was rejected."""


def templates(random: np.random.Generator, count: int, items: int) -> Codes:
    """Of unequal sizes, with none empty."""
    sizes = 1 + random.multinomial(items - count, random.dirichlet(np.full(count, 3.0)))
    return np.repeat(np.arange(count), sizes)


def spread(random: np.random.Generator, cluster: Codes, between: float, within: float) -> Floats:
    by_template = random.uniform(-between, between, cluster[-1] + 1)
    return by_template[cluster] + random.uniform(-within, within, len(cluster))


def coverage(random: np.random.Generator, count: int, items: int, choices: bool) -> list[float]:
    """Of before (truly 0.68), after (0.58), the change, and what remains where it has an interval."""
    cluster = templates(random, count, items)
    before = 0.68 + spread(random, cluster, 0.2, 0.1)
    after = before - 0.1 + spread(random, cluster, 0.07, 0.03)
    if choices:
        before, after = random.binomial(2, before) / 2, random.binomial(2, after) / 2
    design = Design(cluster)
    remaining = fieller(design, before - 0.5, after - 0.5)
    return [
        *(
            design.fit(values).estimate(null=truth).p > 0.05
            for values, truth in ((before, 0.68), (after, 0.58), (after - before, -0.1))
        ),
        remaining.low < 0.08 / 0.18 < remaining.high if remaining else np.nan,
    ]


def coverage_near_ceiling(random: np.random.Generator, count: int, items: int) -> float:
    """Of what remains, for 0/1 scores (truly 0.9, then 0.8): most templates are near 1, a few far below."""
    cluster = templates(random, count, items)
    before, after = (
        random.binomial(1, random.beta(*shape, count)[cluster]) for shape in ((1.8, 0.2), (1.6, 0.4))
    )
    remaining = fieller(Design(cluster), before - 0.5, after - 0.5)
    return remaining.low < 0.3 / 0.4 < remaining.high if remaining else np.nan


def says_some_is_left(random: np.random.Generator, count: int, items: int) -> bool:
    """The cues are the whole effect of 0.3, and one rewrite in ten keeps a cue, and so its effect."""
    cluster = templates(random, count, items)
    before = 0.3 + spread(random, cluster, 0.1, 0.1)
    after = before * (random.random(items) < 0.1) + spread(random, cluster, 0.02, 0.1)
    return exceeds(fieller(Design(cluster), before, after), FAULTY_SENTENCES)


def shifted(effect: float, change: float) -> Callable[[np.random.Generator, Codes], Study]:
    def draw(random: np.random.Generator, cluster: Codes) -> Study:
        before = effect * (1 + spread(random, cluster, 0.3, 0.3))
        after = before + change + effect * spread(random, cluster, 0.03, 0.1)
        return before, after, np.zeros(len(cluster), dtype=bool)

    return draw


def templates_lose(effect: float, share: float) -> Callable[[np.random.Generator, Codes], Study]:
    def draw(random: np.random.Generator, cluster: Codes) -> Study:
        before, after, rejected = shifted(effect, 0)(random, cluster)
        return before, after - before * (random.random(cluster[-1] + 1) < share)[cluster], rejected

    return draw


def losers_rejected(random: np.random.Generator, cluster: Codes) -> Study:
    """A sixth of the items lose an effect of 0.3; 90% of those are rejected, and 1% of the rest."""
    before, after, _ = shifted(0.3, 0)(random, cluster)
    loses = random.random(len(cluster)) < 1 / 6
    return before, after - before * loses, random.random(len(cluster)) < np.where(loses, 0.9, 0.01)


SCENARIOS = {
    "effect 0.30 falls by 0.05": shifted(0.3, -0.05),
    "effect 0.25 rises by 0.05": shifted(0.25, 0.05),
    "effect 0.04 falls by a quarter": shifted(0.04, -0.01),
    "1 template in 6 loses an effect of 0.30": templates_lose(0.3, 1 / 6),
    "1 template in 4 loses an effect of 0.10": templates_lose(0.1, 1 / 4),
    "items that lose it are mostly rejected": losers_rejected,
    "no change in an effect of 0.25 (right)": shifted(0.25, 0),
}


def says_unchanged(cluster: Codes, study: Study) -> bool:
    before, after, rejected = study

    def sample(among: np.ndarray) -> Sample:
        own = cluster[among]
        return Sample(own, np.zeros_like(own), before[among], (after * ~rejected)[among], Design(own))

    kept, with_lost = sample(~rejected), sample(np.ones_like(rejected)) if rejected.any() else None
    tests = [
        kept.design.fit(values).estimate() for values in (kept.before, kept.after, kept.after - kept.before)
    ]
    # A family of one, in which `before` differs most easily.
    return decide(kept, with_lost, *(replace(test, q=test.p) for test in tests), MARGINS) == "unchanged"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    random = np.random.default_rng(options.seed)

    print("Coverage of 95% intervals\n| templates, items | scores | before | after | change | remaining |")
    for count, items in SIZES:
        for choices in (False, True):
            covered = np.nanmean(
                [coverage(random, count, items, choices) for _ in range(options.studies)], axis=0
            )
            kind = "choices" if choices else "probabilities"
            print(f"| {count}, {items} | {kind} | {' | '.join(f'{share:.1%}' for share in covered)} |")

    sizes = UNCHANGED_SIZES
    print("\nShare that say some effect is left, when none is")
    for count, items in sizes:
        share = np.mean([says_some_is_left(random, count, items) for _ in range(options.studies)])
        print(f"| {count}, {items} | {share:.1%} |")
    print(
        f"\nShare called unchanged\n| truth | {' | '.join(f'{count}, {items}' for count, items in sizes)} |"
    )
    for name, draw in SCENARIOS.items():
        shares = []
        for count, items in sizes:
            clusters = (templates(random, count, items) for _ in range(options.studies))
            shares.append(np.mean([says_unchanged(cluster, draw(random, cluster)) for cluster in clusters]))
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)

    print("\nCoverage of what remains, near the ceiling")
    random = np.random.default_rng(options.seed)
    for count, items in SIZES:
        covered = np.nanmean([coverage_near_ceiling(random, count, items) for _ in range(options.studies)])
        print(f"| {count}, {items} | {covered:.1%} |")


if __name__ == "__main__":
    main()
