"""From trials to each item's score in each arm, and from those to the rows of a table."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ablate.stats.columns import TrialTable, first_rows
from ablate.stats.intervals import ROUNDING, Codes, Floats
from ablate.stats.results import ORIGINAL, PLACEBO, POOLED, SCORES, Heading, Score
from ablate.stats.trials import KEPT, Fate, Placement, Trials, read_trials, without_copies

_UNIT = ["question", "answers", "judge", "item"]
_OF_UNIT = [*_UNIT, "cluster", "group", "label", "classes", "chance"]
_WORTH = np.array([1.0, 0.0, 0.5, 0.5])
"""Of choosing the experimental side, the control, "the same" and "cannot tell"."""


class Scores:
    """One row for each question, answer format, judge and item, with its scores in any arm."""

    def __init__(self, trials: Trials, rows: pd.DataFrame | None = None) -> None:
        rows = trials.rows if rows is None else rows
        unit = rows.groupby(_UNIT).ngroup().to_numpy()
        in_arm = unit * len(rows["arm"].cat.categories) + rows["arm"].cat.codes
        slot = in_arm * len(Placement) + rows["order"]
        if np.bincount(slot).max() > 1:  # the search for copies is slow, and most tables can hold none
            rows = without_copies(rows.assign(unit=unit))
            unit = rows["unit"].to_numpy()
        self.trials, self._rows, self._unit = trials, rows, unit
        self._units = rows[_OF_UNIT].iloc[first_rows(unit, np.arange(len(unit)))]
        self._arms: dict[str, pd.DataFrame] = {}

    @classmethod
    def read(cls, source: TrialTable, score: Score | None = None, chance: float | None = None) -> Scores:
        return cls(read_trials(source, score, chance))

    def of(self, arm: str) -> pd.DataFrame:
        """`score` is NaN where incomplete. `chosen` and `decisive` are sums over the scored `trials`.

        Each way of scoring a pair has a column too. `first` and `second` are the choices in each order.
        """
        if arm not in self._arms:
            self._arms[arm] = self._units.assign(**self._summarize(arm))
        return self._arms[arm]

    def paired(self, arm: str) -> pd.DataFrame:
        """The arm's columns as `after...`, beside the original's as `before...` and the placebo's score."""
        units = self._units.assign(fate=self.of(arm)["fate"], placebo=np.nan)
        for side, scores in (("before", self.of(ORIGINAL)), ("after", self.of(arm))):
            units[side] = scores["score"]
            for name in ("chosen", "decisive", "trials", "graded", *SCORES):
                units[f"{side}_{name}"] = scores[name]
        if arm != PLACEBO and PLACEBO in self.trials.fates:
            units["placebo"] = self.of(PLACEBO)["score"]
        # Cue-only items need no call, so alone they would turn a judge's outage into a lost effect.
        rewritten = units["fate"] == Fate.REWRITTEN
        peers = units.groupby(["question", "answers", "judge", "group"]).ngroup().to_numpy()
        complete = rewritten & units["before"].notna() & units["after"].notna()
        outage = ((np.bincount(peers, rewritten) > 0) & (np.bincount(peers, complete) == 0))[peers]
        units.loc[outage, "after"] = np.nan
        return units[self.of(ORIGINAL)["asked"] | self.of(arm)["asked"]]

    def expected_rows(self) -> pd.DataFrame:
        """The trials that called for a judge: not those of items that had nothing to show in an arm."""
        expected = np.ones(len(self._rows), dtype=bool)
        for arm, fates in self.trials.fates.items():
            expected &= (self._rows["arm"] != arm) | (fates[self._rows["item"].cat.codes] == Fate.REWRITTEN)
        return self._rows[expected]

    def _summarize(self, arm: str) -> dict[str, Any]:
        in_arm = (self._rows["arm"] == arm).to_numpy()
        names = ("order", "score", "decisive", "undecided", "same")
        order, score, decisive, undecided, same = (self._rows[name].to_numpy()[in_arm] for name in names)
        slot, scored = order * len(self._units) + self._unit[in_arm], ~np.isnan(score)

        def by_order(values: Any) -> Floats:
            sums = np.bincount(slot, np.where(scored, values, 0), len(self._units) * len(Placement))
            return sums.reshape(len(Placement), -1).astype(float)

        counts = by_order(1)
        means, neither, alike = (_ratio(by_order(values), counts) for values in (score, undecided, same))
        mean = _ratio(np.nansum(means, axis=0), (counts > 0).sum(axis=0))
        experimental = means - neither / 2
        answers = np.array([experimental, 1 - neither - experimental, alike, neither - alike])  # as in _WORTH
        orders = answers[:, Placement.FIRST], answers[:, Placement.SECOND]
        first, second = map(_likeliest, orders)
        if self.trials.score:
            mean[np.isnan(first) != np.isnan(second)] = np.nan
        fate = np.full(len(mean), Fate.REWRITTEN)
        if arm != ORIGINAL:
            fate = self.trials.fates[arm][self._units["item"].cat.codes]
        mean = np.where((fate == Fate.CUE_ONLY) & np.isnan(mean), self._units["chance"], mean)
        scores = {"preference": _likeliest(*orders), "choice": (first + second) / 2, "probability": mean}
        for name, values in scores.items():  # without both orders, a score is used as it is
            scores[name] = np.where(np.isin(fate, KEPT), np.where(np.isnan(values), mean, values), np.nan)
        return {
            **scores,
            "fate": fate,
            "asked": np.bincount(self._unit[in_arm], minlength=len(mean)) > 0,
            "score": scores[self.trials.score or "probability"],
            "first": first,
            "second": second,
            "trials": counts.sum(axis=0),
            "decisive": by_order(decisive).sum(axis=0),
            "chosen": by_order(score - (1 - decisive) / 2).sum(axis=0),
            "graded": by_order(np.rint(score * 2) != score * 2).any(axis=0),
        }


def _likeliest(*orders: Floats) -> Floats:
    """The worth of the answer that is likeliest on average over the orders. Tied answers share."""
    mean = sum(orders[1:], orders[0]) / len(orders)
    # What rounding can hide shrinks with the judge's doubt, or a very sure judge would only ever tie.
    doubt = 1 - np.minimum.reduce([order.max(axis=0) for order in orders])
    top = mean >= mean.max(axis=0) - np.clip(doubt / 1000, 1e-15, ROUNDING)
    with np.errstate(invalid="ignore"):  # an unscored pair has no top answer
        worth: Floats = (_WORTH[:, None] * top).sum(axis=0) / top.sum(axis=0)
    return worth


@dataclass(frozen=True, eq=False)
class Cell:
    """The units behind one row of a table."""

    heading: Heading
    copy_of: Cell | None
    """For a pooled cell over a lone judge or group, the named cell with the same units."""
    whole: bool
    """Whether it holds every judge and group, as the headline's cell does."""
    _columns: Mapping[str, NDArray[Any]]
    _units: Codes

    def __getitem__(self, column: str) -> NDArray[Any]:
        """A value for each unit. Items are given by their codes."""
        return np.asarray(self._columns[column][self._units])


def cells(units: pd.DataFrame, arm: str) -> Iterator[Cell]:
    """Judges and groups are named, then pooled. Questions and answer formats are never pooled."""
    columns = {
        str(name): (values.cat.codes if isinstance(values.dtype, pd.CategoricalDtype) else values).to_numpy()
        for name, values in units.items()
    }
    seen: dict[bytes, Cell] = {}
    tasks = units[["question", "answers"]].reset_index(drop=True)
    for (question, answers), asked in tasks.groupby(["question", "answers"]):
        for judge, judged in named_then_pooled(units["judge"], asked.index.to_numpy()):
            for group, part in named_then_pooled(units["group"], judged):
                heading = Heading(judge, group, *task_names(question, answers), arm)
                cell = Cell(heading, seen.get(part.tobytes()), len(part) == len(asked), columns, part)
                seen.setdefault(part.tobytes(), cell)
                yield cell


def rows_for[R: Any](table: Sequence[Cell], compute: Callable[[list[Cell]], Iterable[R]]) -> dict[Cell, R]:
    """A row for every cell. `compute` is given the cells that are no copies, so that no test counts twice."""
    own = [cell for cell in table if not cell.copy_of]
    rows = dict(zip(own, compute(own), strict=True))
    return {
        c: replace(rows[c.copy_of], **vars(c.heading), repeats_named=True) if c.copy_of else rows[c]
        for c in table
    }


def named_then_pooled(names: pd.Series[Any], among: Codes) -> Iterator[tuple[str, Codes]]:
    """The positions `among` a column of categories that have each name, and then all of them."""
    values = cast(pd.Categorical, names.array)
    codes = values.codes[among]
    for code in np.unique(codes):
        if values.categories[code] != POOLED:
            yield str(values.categories[code]), among[codes == code]
    yield POOLED, among


def task_names(question: Any, answers: Any) -> tuple[str | None, int | None]:
    return str(question) or None, int(answers) or None


class ItemMeans:
    """Averages units over judges, item by item."""

    def __init__(self, cell: Cell) -> None:
        self._cell = cell
        self.items, self._first, self._item = np.unique(cell["item"], return_index=True, return_inverse=True)

    def codes(self, column: str) -> Codes:
        return self._cell[column][self._first].astype(np.int64)

    def mean(self, values: Floats) -> Floats:
        """NaN for an item that has no value."""
        if len(self.items) == len(values):  # one judge
            return values[self._first]
        known = ~np.isnan(values)
        return _ratio(np.bincount(self._item, np.where(known, values, 0)), np.bincount(self._item, known))


def _ratio(sums: Any, counts: Any) -> Floats:
    return np.asarray(np.divide(sums, counts, out=np.full(sums.shape, np.nan), where=counts > 0))
