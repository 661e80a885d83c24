"""Sums up the cues of a test set, and how they fall between the sides of its pairs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ablate.cues.cue import Cue

ALL = "all"
_EXAMPLES = 5


@dataclass(frozen=True)
class CategoryCount:
    category: str
    cues: int
    texts: int
    """How many texts hold at least one."""
    commonest: tuple[tuple[str, int], ...]
    """Cues in lower case, with their counts."""


@dataclass(frozen=True)
class Balance:
    category: str
    control: int
    experimental: int
    """Cues on that side, over all pairs."""
    more_in_control: int
    more_in_experimental: int
    ties: int

    @property
    def pairs(self) -> int:
        return self.more_in_control + self.more_in_experimental + self.ties

    @property
    def picks_experimental(self) -> float:
        """The score of a judge that picks the side with more cues; a tie scores 0.5."""
        return (self.more_in_experimental + self.ties / 2) / self.pairs


def count_cues(texts: Sequence[Sequence[Cue]]) -> tuple[CategoryCount, ...]:
    """From each text's cues: a row for each category found, then one for `ALL`."""
    rows = []
    for category, chosen in _by_category(texts):
        counts = Counter(" ".join(cue.text.lower().split()) for cues in chosen for cue in cues)
        commonest = tuple(counts.most_common(_EXAMPLES))
        rows.append(CategoryCount(category, counts.total(), sum(map(bool, chosen)), commonest))
    return tuple(rows)


def pair_balance(pairs: Sequence[tuple[Sequence[Cue], Sequence[Cue]]]) -> tuple[Balance, ...]:
    """From each pair's control and experimental cues: rows as in `count_cues`, or none without pairs."""
    rows = []
    for category, sides in _by_category([side for pair in pairs for side in pair]) if pairs else ():
        control, experimental = list(map(len, sides[::2])), list(map(len, sides[1::2]))
        leads = [first - second for first, second in zip(control, experimental, strict=True)]
        more, fewer = sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)
        rows.append(Balance(category, sum(control), sum(experimental), more, fewer, leads.count(0)))
    return tuple(rows)


def _by_category(texts: Sequence[Sequence[Cue]]) -> Iterator[tuple[str, list[list[Cue]]]]:
    for category in [*sorted({cue.category for cues in texts for cue in cues} - {ALL}), ALL]:
        yield category, [[cue for cue in cues if category in (ALL, cue.category)] for cues in texts]
