"""From trials to each item's score in each arm, and from those to the rows of a table."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from ablate.stats.intervals import Codes, Floats
from ablate.stats.results import ORIGINAL, PLACEBO, POOLED
from ablate.stats.trials import KEPT, Fate, Order, Trials, without_copies

_UNIT = ["question", "answers", "judge", "item"]
_OF_UNIT = [*_UNIT, "cluster", "group", "label", "classes", "chance"]
_Row = TypeVar("_Row", bound=Any)


class Scores:
    """One row for each question, answer format, judge and item, with its scores in any arm."""

    def __init__(self, trials: Trials, rows: pd.DataFrame) -> None:
        self._trials, self._rows = trials, without_copies(rows)
        self._unit = self._rows.groupby(_UNIT).ngroup().to_numpy()
        self._units = self._rows[_OF_UNIT].iloc[np.unique(self._unit, return_index=True)[1]]
        self._arms: dict[str, pd.DataFrame] = {}

    def of(self, arm: str) -> pd.DataFrame:
        """`score` is NaN where incomplete. `chosen` and `decisive` are sums over the scored `trials`."""
        if arm not in self._arms:
            self._arms[arm] = self._units.assign(**self._summarize(arm))
        return self._arms[arm]

    def paired(self, arm: str) -> pd.DataFrame:
        """The arm's columns as `after...`, beside the original's as `before...` and the placebo's score."""
        units = self._units.assign(fate=self.of(arm)["fate"], placebo=np.nan)
        for side, scores in (("before", self.of(ORIGINAL)), ("after", self.of(arm))):
            units[side] = scores["score"]
            for name in ("chosen", "decisive", "trials", "graded"):
                units[f"{side}_{name}"] = scores[name]
        if arm != PLACEBO and PLACEBO in self._trials.fates:
            units["placebo"] = self.of(PLACEBO)["score"]
        # Cue-only items need no call, so alone they would turn a judge's outage into a lost effect.
        rewritten = units["fate"] == Fate.REWRITTEN
        peers = [units[name] for name in ("question", "answers", "judge", "group")]
        complete = rewritten & units["before"].notna() & units["after"].notna()
        outage = rewritten.groupby(peers).transform("any") & ~complete.groupby(peers).transform("any")
        units.loc[outage, "after"] = np.nan
        return units[self.of(ORIGINAL)["asked"] | self.of(arm)["asked"]]

    def expected_rows(self) -> pd.DataFrame:
        """The trials that called for a judge: not those of items that had nothing to show in an arm."""
        expected = np.ones(len(self._rows), dtype=bool)
        for arm, fates in self._trials.fates.items():
            expected &= (self._rows["arm"] != arm) | (fates[self._rows["item"].cat.codes] == Fate.REWRITTEN)
        return self._rows[expected]

    def _summarize(self, arm: str) -> dict[str, Any]:
        in_arm = (self._rows["arm"] == arm).to_numpy()
        order, score, decisive = (
            self._rows[name].to_numpy()[in_arm] for name in ("order", "score", "decisive")
        )
        slot, scored = self._unit[in_arm] * len(Order) + order, ~np.isnan(score)

        def by_order(values: Any) -> Floats:
            sums = np.bincount(slot, np.where(scored, values, 0), len(self._units) * len(Order))
            return sums.reshape(-1, len(Order)).astype(float)

        counts = by_order(1)
        means = ratio(by_order(score), counts)
        mean = ratio(np.nansum(means, axis=1), (counts > 0).sum(axis=1))
        if self._trials.both_orders:
            mean[(counts[:, Order.FIRST] > 0) != (counts[:, Order.SECOND] > 0)] = np.nan
        fate = np.full(len(mean), Fate.REWRITTEN)
        if arm != ORIGINAL:
            fate = self._trials.fates[arm][self._units["item"].cat.codes]
        mean = np.where((fate == Fate.CUE_ONLY) & np.isnan(mean), self._units["chance"], mean)
        return {
            "fate": fate,
            "asked": np.bincount(self._unit[in_arm], minlength=len(mean)) > 0,
            "score": np.where(np.isin(fate, KEPT), mean, np.nan),
            "first": means[:, Order.FIRST],
            "second": means[:, Order.SECOND],
            "trials": counts.sum(axis=1),
            "decisive": by_order(decisive).sum(axis=1),
            "chosen": by_order(score - (1 - decisive) / 2).sum(axis=1),
            "graded": by_order(score * 2 % 1 != 0).any(axis=1),
        }


@dataclass(frozen=True)
class Cell:
    """The units behind one row of a table."""

    judge: str
    group: str
    question: str | None
    answers: int | None
    units: pd.DataFrame
    copy_of: int | None
    """For a pooled cell over a lone judge or group, the position of the named cell with the same units."""


def cells(units: pd.DataFrame) -> Iterator[Cell]:
    """Judges and groups are named, then pooled. Questions and answer formats are never pooled."""
    seen: dict[object, int] = {}
    position = 0
    for (question, answers), asked in units.groupby(["question", "answers"]):
        for judge, judged in named_then_pooled(asked, "judge"):
            for group, part in named_then_pooled(judged, "group"):
                content = (
                    question,
                    answers,
                    frozenset(part["judge"].unique()),
                    frozenset(part["group"].unique()),
                )
                yield Cell(judge, group, *task_names(question, answers), part, seen.get(content))
                seen.setdefault(content, position)
                position += 1


def fill_copies(table: Iterable[Cell], computed: Iterator[_Row]) -> tuple[_Row, ...]:
    """A row for every cell, taking the next `computed` one for each cell that is no copy."""
    rows: list[_Row] = []
    for cell in table:
        if cell.copy_of is None:
            rows.append(next(computed))
        else:
            rows.append(replace(rows[cell.copy_of], judge=cell.judge, group=cell.group, repeats_named=True))
    return tuple(rows)


def named_then_pooled(units: pd.DataFrame, column: str) -> Iterator[tuple[str, pd.DataFrame]]:
    yield from ((str(name), part) for name, part in units.groupby(column) if name != POOLED)
    yield POOLED, units


def task_names(question: Any, answers: Any) -> tuple[str | None, int | None]:
    return str(question) or None, int(answers) or None


class ItemMeans:
    """Averages units over judges, item by item."""

    def __init__(self, units: pd.DataFrame) -> None:
        self._units = units
        self.items, self._first, self._item = np.unique(
            units["item"].cat.codes.to_numpy(), return_index=True, return_inverse=True
        )

    def codes(self, column: str) -> Codes:
        return self._units[column].to_numpy(dtype=np.int64)[self._first]

    def mean(self, values: Floats) -> Floats:
        """NaN for an item that has no value."""
        known = ~np.isnan(values)
        return ratio(np.bincount(self._item, np.where(known, values, 0)), np.bincount(self._item, known))


def ratio(sums: Any, counts: Any) -> Floats:
    quotients: Floats = np.divide(sums, counts, out=np.full(sums.shape, np.nan), where=counts > 0)
    return quotients
