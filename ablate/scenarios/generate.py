"""The temporal-illusion benchmark, drawn from templates; and the bundled sets of pairs."""

import csv
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Literal

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import extractOne

from ablate.batching import grouped
from ablate.errors import InputError
from ablate.progress import SILENT, Progress
from ablate.scenarios.fill import fill
from ablate.scenarios.template import BUNDLED, Length, Template, load_templates

MAX_PER_ILLUSION = 20_000
MAX_SIMILARITY = 0.95


@dataclass(frozen=True)
class Count:
    """Pairs before and after the near-duplicate filter."""

    illusion: str
    length: Length
    before: int
    after: int


@dataclass(frozen=True)
class Benchmark:
    rows: list[dict[str, str]]
    counts: tuple[Count, ...]


def bundled_pairs(name: Literal["gold", "demo"]) -> list[dict[str, str]]:
    """Model-written: generated pairs that a model read through one by one, or the demo's reviews."""
    with Path(__file__).with_name(f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def generate_pairs(
    *, seed: int = 0, per_illusion: int = 2000, templates: Sequence[Path] = (), progress: Progress = SILENT
) -> Benchmark:
    """Draws `per_illusion` pairs, evenly from each illusion's templates, and drops the near-duplicates.

    The files in `templates` are added to the bundled ones.
    """
    if not 1 <= per_illusion <= MAX_PER_ILLUSION:
        raise InputError(f"Pairs per illusion: {per_illusion} is out of range. Give 1 to {MAX_PER_ILLUSION}.")
    by_illusion = grouped((each.illusion, each) for each in load_templates([*BUNDLED, *templates]))

    rows = []
    before: Counter[tuple[str, Length]] = Counter()
    with progress.step("Generating pairs", per_illusion * len(by_illusion)) as advance:
        for illusion, group in by_illusion.items():
            if per_illusion < len(group):
                progress.note(f"Only the first {per_illusion} of {len(group)} {illusion} templates are used.")
            for position, template in enumerate(group[:per_illusion]):
                draws = len(range(position, per_illusion, len(group)))
                rows += _distinct_pairs(template, draws, seed)
                before[illusion, template.length] += draws
                advance(draws)
    after = Counter((row["illusion"], row["length"]) for row in rows)
    return Benchmark(rows, tuple(Count(*cell, before[cell], after[cell]) for cell in before))


def _distinct_pairs(template: Template, draws: int, seed: int) -> list[dict[str, str]]:
    # A stream for each template: an id names the same pair whatever else is generated.
    random = Random(f"{seed} {template.name}")
    duplicates = DuplicateFilter()
    kind = {"illusion": template.illusion, "subtype": template.subtype, "length": template.length}
    rows = []
    for number in range(1, draws + 1):
        control, experimental, wording = fill(template, random)
        if control == experimental or not (control and experimental):
            raise InputError(
                f"Template {template.name} gave two equal sides or an empty one: {control!r} and "
                f"{experimental!r}. Give the sides of its contrast different values."
            )
        if duplicates.admit(wording):
            sides = {"control": control, "experimental": experimental}
            rows.append({"id": f"{template.name}-{number}", **kind, "template": template.name, **sides})
    return rows


class DuplicateFilter:
    """Admits a wording unless editing at most one word in twenty gives one that was admitted."""

    def __init__(self) -> None:
        self._letters: dict[str, str] = {}
        self._admitted: list[str] = []

    def admit(self, wording: Sequence[str]) -> bool:
        # With one letter for each word, the fast edit distance of strings counts words.
        spelt = "".join(self._letters.setdefault(word, chr(len(self._letters))) for word in wording)
        similarity = Levenshtein.normalized_similarity
        twin = extractOne(spelt, self._admitted, scorer=similarity, score_cutoff=MAX_SIMILARITY)
        if not twin:
            self._admitted.append(spelt)
        return not twin
