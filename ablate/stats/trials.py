"""Validates trials from any source, and brings them into one shape."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd

from ablate.errors import InputError
from ablate.items.names import listed, value_key
from ablate.stats.columns import TrialColumns, TrialTable
from ablate.stats.intervals import Codes, Floats
from ablate.stats.results import ORIGINAL, PLACEBO, POOLED

BLANK = "(none)"
MOST_ARMS = 100
_OWN_ID = "Give each item an id of its own, and the same values on all its rows."


class Order(IntEnum):
    NONE = 0
    FIRST = 1
    SECOND = 2


class Fate(IntEnum):
    """An item's status in an arm, as far as the statistics tell statuses apart."""

    REWRITTEN = 1
    CUE_ONLY = 2
    NO_CUES = 3
    DROPPED = 4


KEPT = (Fate.REWRITTEN, Fate.CUE_ONLY)
_FATES = {
    "ablated": Fate.REWRITTEN,
    "cue_only": Fate.CUE_ONLY,
    "no_cues": Fate.NO_CUES,
    "rejected": Fate.DROPPED,
    "error": Fate.DROPPED,
}


@dataclass(frozen=True)
class Trials:
    rows: pd.DataFrame
    """Every column of a run's trials that the statistics use, indexed by position in the input.

    `cluster` and `label` are codes (-1: no label), `answers` is 0 where empty, and `order` is an `Order`.
    """
    fates: dict[str, Codes]
    """Rewritten arm -> each item's `Fate`, by the item's code."""
    both_orders: bool
    """Whether items are judged in both orders, so that one order alone is incomplete."""
    columns: TrialColumns
    notes: tuple[str, ...]


def read_trials(source: TrialTable) -> Trials:
    columns = TrialColumns(source)
    columns.require(["item", "arm", "score"])
    items, arms = columns.filled("item"), _arms(columns)
    item = items.codes.astype(np.int64)
    questions = columns.text("question")
    order = read_order(columns)
    scores = columns.shares("score")
    labels = _labels(columns, item, questions.codes.astype(np.int64))
    rows = pd.DataFrame(
        {
            "item": items,
            "cluster": _clusters(columns, item),
            "group": _apart_from_pooled(_of_item(columns, "group", item)),
            "judge": _apart_from_pooled(columns.text("judge")),
            "question": questions,
            "answers": read_answers(columns),
            "arm": arms,
            "order": order,
            "repeat": columns.text("repeat"),
            "label": labels,
            "score": scores,
            "decisive": read_decisive(columns, scores),
            "problem": columns.text("problem"),
        }
    )
    rows["classes"] = rows.groupby("question")["label"].transform("nunique")
    rows["chance"] = _chances(columns, rows)
    both_orders = bool(np.isin(item[order == Order.FIRST], item[order == Order.SECOND]).any())
    notes = []
    if order.any() and not both_orders:
        notes.append(
            "No item was judged in both orders, so a judge's position bias is part of these effects."
        )
    return Trials(rows, _fates(columns, item, arms), both_orders, columns, tuple(notes))


def without_copies(rows: pd.DataFrame) -> pd.DataFrame:
    """Drops rows given twice. Without a `repeat` to tell them apart, equal rows are taken as repeats."""
    copies = rows.duplicated(["item", "judge", "question", "answers", "arm", "order", "repeat", "score"])
    copies &= rows["repeat"] != ""
    return rows[~copies] if copies.any() else rows


def read_answers(columns: TrialColumns) -> Codes:
    remedy = "Give 2 or 4 for a choice between a pair's sides, and nothing for other tasks."
    return columns.choice("answers", {"2": 2, "4": 4, "2.0": 2, "4.0": 4}, remedy)


def read_order(columns: TrialColumns) -> Codes:
    remedy = "Give the experimental passage's place, first or second, or nothing."
    return columns.choice("order", {"first": Order.FIRST, "second": Order.SECOND}, remedy)


def read_decisive(columns: TrialColumns, scores: Floats) -> Floats:
    decisive = columns.shares("decisive")
    columns.refuse(
        np.abs(scores - 0.5) > decisive / 2 + 1e-3,
        "decisive",
        "It is too small for the row's score, in which an answer that is not decisive counts as 0.5.",
    )
    return np.where(np.isnan(decisive), scores != 0.5, decisive)


def _arms(columns: TrialColumns) -> pd.Categorical:
    arms = columns.filled(
        "arm", lambda arm: value_key(arm) if value_key(arm) in (ORIGINAL, "ablated", PLACEBO) else arm
    )
    found = listed(arms.categories)
    if ORIGINAL not in arms.categories:
        raise InputError(
            f"{columns.name} has no arm called '{ORIGINAL}' (found: {found}). "
            "Give that name to the arm that was not rewritten."
        )
    if len(arms.categories) > MOST_ARMS:
        raise InputError(
            f"{columns.name} has over {MOST_ARMS} arms ({found}). "
            "The arm column should name a version of the test set, such as original or ablated."
        )
    return arms


def _of_item(columns: TrialColumns, name: str, item: Codes) -> pd.Categorical:
    """A column that describes the item, which need be filled in on only one of its rows."""
    values = columns.kinds(name) if name == "group" else columns.text(name)
    if "" not in values.categories:
        values = values.add_categories([""])
    codes = columns.shared(name, values.codes.astype(np.int64), np.asarray(values != ""), item, _OWN_ID)
    return pd.Categorical.from_codes(codes[item], values.categories).fillna("").remove_unused_categories()


def _clusters(columns: TrialColumns, item: Codes) -> Codes:
    name = "template" if "cluster" not in columns.names else "cluster"
    clusters = _of_item(columns, name, item)
    return np.where(clusters == "", len(clusters.categories) + item, clusters.codes)


def _apart_from_pooled(values: pd.Categorical) -> pd.Categorical:
    """Among several judges or groups, none may be called what the pooled rows are."""
    if len(values.categories) == 1:
        return values.rename_categories({"": POOLED})
    for old, new in (("", BLANK), (POOLED, f"{POOLED} (named)")):
        while new in values.categories:
            new += "*"
        values = values.rename_categories({old: new})
    return values


def _labels(columns: TrialColumns, item: Codes, question: Codes) -> Codes:
    values = columns.text("label", value_key)
    given = np.asarray(values != "")
    owner = pd.factorize(item * (question.max() + 1) + question)[0]
    labels = columns.shared("label", values.codes.astype(np.int64), given, owner, _OWN_ID)[owner]
    columns.refuse(
        (labels < 0) & np.isin(question, question[given]),
        "label",
        "Other items have one, and balanced accuracy needs them all: fill it in, or remove the column.",
    )
    return labels


def _chances(columns: TrialColumns, rows: pd.DataFrame) -> Floats:
    chances = columns.shares("chance")
    columns.refuse(chances == 1, "chance", "Give the score of a judge that guesses, such as 0.5.")
    stated = pd.Series(chances).groupby([rows["question"], rows["answers"], rows["item"]]).transform("mean")
    return stated.fillna(1 / rows["classes"].clip(lower=2)).to_numpy()


def _fates(columns: TrialColumns, item: Codes, arms: pd.Categorical) -> dict[str, Codes]:
    statuses = ", ".join(_FATES)
    known = {**{arm.lower(): 0 for arm in arms.categories}, **_FATES}

    def stated(name: str, arm: str | None = None) -> Codes:
        fates = columns.choice(name, known, f"Give one of {statuses}; or rename the column.")
        given = fates > 0 if arm is None else (fates > 0) & np.asarray(arms == arm)
        return columns.shared(name, fates, given, item, "An item has one status in an arm: correct either.")

    names = {arm.lower(): arm for arm in arms.categories if arm != ORIGINAL}
    for column in columns.names:
        # An arm in which no item survived has a status column, but no rows.
        arm = column.removeprefix("status_")
        if arm not in (column, ORIGINAL, *names):
            values = set(columns.text(column, str.lower).categories) - {""}
            if values and values <= _FATES.keys():
                names[arm] = arm
    fates = {}
    for key, arm in names.items():
        if f"status_{key}" in columns.names:
            fate = stated(f"status_{key}")
        else:
            own, general = stated("status", arm), stated("status", ORIGINAL)
            fate = np.where(own < 0, general, own)
        has_rows = np.bincount(item, np.asarray(arms == arm)) > 0
        fate = np.where(fate < 0, np.where(has_rows, Fate.REWRITTEN, Fate.DROPPED), fate)
        if arm == PLACEBO:  # it keeps the cues, so the sides still differ
            fate[fate == Fate.CUE_ONLY] = Fate.REWRITTEN
        fates[arm] = fate
    return fates
