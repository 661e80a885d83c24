"""How figures are written, in every view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ablate.reporting.model import Report
from ablate.stats.results import Effect, Estimate, Ratio, Variant

MISSING = "n/a"
Q_MEANING = (
    "q is a p-value, corrected for the number of rows tested; below 0.05, a difference counts as shown."
)


@dataclass(frozen=True)
class Numbers:
    """Writes a report's scores, all to the same precision."""

    digits: int = 2

    def value(self, number: float | None, *, signed: bool = False) -> str:
        if number is None:
            return MISSING
        return f"{number:{'+' if signed and round(number, self.digits) else ''}z.{self.digits}f}"

    def estimate(self, estimate: Estimate | None, *, signed: bool = False) -> str:
        return self.value(estimate.estimate if estimate else None, signed=signed)

    def interval(self, estimate: Estimate | None, *, signed: bool = False) -> str:
        if estimate is None or estimate.estimate is None:
            return MISSING
        low, high = estimate.low, estimate.high
        if low is None or high is None:
            return f"{self.value(estimate.estimate, signed=signed)} [{MISSING}]"
        finer = Numbers(_digits_for(low, high, [0] if signed else [], self.digits))
        return f"{finer.value(estimate.estimate, signed=signed)} [{finer.value(low)}, {finer.value(high)}]"

    def move(self, figures: Effect | Variant) -> str:
        """With one more digit where rounding would show a change between equal scores, or the reverse."""
        estimates = figures.before, figures.after, figures.change
        before, after, change = (e.estimate if e else None for e in estimates)
        clash = (self.value(before) == self.value(after)) != (self.value(change or 0) == self.value(0))
        return " to ".join(map(Numbers(self.digits + clash).value, (before, after)))

    @staticmethod
    def points(estimate: Estimate) -> str:
        """A difference of shares, in percentage points."""
        mean, low, high = (x and 100 * x for x in (estimate.estimate, estimate.low, estimate.high))
        return Numbers(1).interval(Estimate(mean, low, high), signed=True)


def numbers_for(report: Report) -> Numbers:
    """A small judge's effect can be steady and still lie in the third decimal."""
    estimates = (e for effect in report.pooled for e in (effect.before, effect.change) if e)
    narrow = any(e.low is not None and e.high is not None and e.high - e.low < 0.03 for e in estimates)
    return Numbers(3 if narrow else 2)


def percent(share: float | None) -> str:
    """Only all is 100%, and only none is 0%."""
    if share is None:
        return MISSING
    if 0 < share < 0.01 or 0.99 < share < 1:
        return "<1%" if share < 0.01 else ">99%"
    return f"{share:z.0%}"


def share(ratio: float, digits: int = 0) -> str:
    """A ratio, which may be below 0 or above 1."""
    return f"{ratio:z,.{digits}%}"


def share_bounds(ratio: Ratio) -> tuple[str, str]:
    digits = _digits_for(100 * ratio.low, 100 * ratio.high, [0, 100], 0)
    return share(ratio.low, digits), share(ratio.high, digits)


def remaining_share(figures: Effect | Variant) -> str:
    ratio = figures.remaining
    return f"{share(ratio.estimate)} [{', '.join(share_bounds(ratio))}]" if ratio else ""


def _digits_for(low: float, high: float, landmarks: Sequence[float], digits: int) -> int:
    """One more where rounding would close an interval, or make it touch a value that it excludes."""
    rounded = {round(low, digits), round(high, digits)}
    return digits + (len(rounded) == 1 or any(m in rounded and not low <= m <= high for m in landmarks))


def probability(p: float | None) -> str:
    return MISSING if p is None else "<0.001" if p < 0.001 else f"{p:.3f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{name} {count:,}" for name, count in counts.items())


def kept_share(effect: Effect) -> str:
    return f"{effect.n:,}/{effect.items:,}"
