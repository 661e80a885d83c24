"""What raters found. Plain data, stored in `report.json`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rate:
    """A share of rated rewrites, with its 95% interval."""

    estimate: float
    low: float
    high: float
    n: int


@dataclass(frozen=True)
class Veto:
    id: str
    arm: str
    reasons: tuple[str, ...]


@dataclass(frozen=True)
class Correction:
    id: str
    arm: str
    field: str
    text: str


@dataclass(frozen=True)
class Ratings:
    raters: int
    error_rate: Rate
    """Rewrites that were faulted or corrected, as the average rater saw them."""
    error_rate_by_arm: dict[str, Rate]
    label_lost: Rate | None
    """Rewrites under which the gold label no longer holds; None where nobody said."""
    rated_twice: int
    """Rewrites that two or more raters rated. Agreement rests on these."""
    agreement: float | None
    """The share of pairs of raters who agree on whether a rewrite is right."""
    alpha: float | None
    """Krippendorff's; None also where all ratings are the same, which leaves it undefined."""
    vetoes: tuple[Veto, ...]
    corrections: tuple[Correction, ...]
    labels: tuple[Correction, ...] = ()
    """Corrected gold labels, each as the `text` of the field `label`."""
