"""Validates trials from any source, and brings them into one shape."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd

from ablate.errors import InputError
from ablate.items.names import listed, value_key
from ablate.stats.columns import TrialColumns, TrialTable
from ablate.stats.intervals import Codes, Floats, Mask
from ablate.stats.results import DEFAULT_SCORE, ORIGINAL, PLACEBO, POOLED, SCORES, Score

BLANK = "(none)"
MOST_ARMS = 100
MOST_TIES = 0.1
"""Right-or-wrong scores are 0 or 1, apart from at most this share, in which answers tied."""
_ONE_ORDER = "No item was judged in both orders, so a judge's position bias is part of these effects."
_OWN_ID = "Give each item an id of its own, and the same values on all its rows."


class Placement(IntEnum):
    NONE = 0
    FIRST = 1
    SECOND = 2


class Fate(IntEnum):
    """An item's status in an arm, as far as the statistics tell statuses apart."""

    REWRITTEN = 1
    CUE_ONLY = 2
    NO_CUES = 3
    DROPPED = 4
    NEEDS_CUE = 5
    CONFIRMED = 6
    """People found that it needs its cue, so it has no effect that a rewrite could keep or lose."""


KEPT = (Fate.REWRITTEN, Fate.CUE_ONLY)
STRESSED = (Fate.DROPPED, Fate.NEEDS_CUE)
NEEDING_CUE = (Fate.NEEDS_CUE, Fate.CONFIRMED)
_FATES = {
    "ablated": Fate.REWRITTEN,
    "cue_only": Fate.CUE_ONLY,
    "no_cues": Fate.NO_CUES,
    "rejected": Fate.DROPPED,
    "error": Fate.DROPPED,
    "needs_cue": Fate.NEEDS_CUE,
    "needs_cue_confirmed": Fate.CONFIRMED,
}
_UNKNOWN = max(Fate) + 1


@dataclass(frozen=True)
class Trials:
    rows: pd.DataFrame
    """Every column of a run's trials that the statistics use, indexed by position in the input.

    `cluster` and `label` are codes (-1: no label), `answers` is 0 where empty, and `order` is a `Placement`.
    `undecided` is the probability of choosing neither side, and `same` that of "the same".
    """
    fates: dict[str, Codes]
    """Rewritten arm -> each item's `Fate`, by the item's code."""
    score: Score | None
    """None unless pairs are judged in both orders. Where they are, one order alone is incomplete."""
    right_or_wrong: bool
    labels: Sequence[str]
    """By their codes."""
    columns: TrialColumns
    notes: tuple[str, ...]


def read_trials(source: TrialTable, score: Score | None = None, chance: float | None = None) -> Trials:
    """`score` overrides the one that the trials name. `chance` is for trials that state none."""
    columns = TrialColumns(source)
    columns.require(["item", "arm", "score"])
    items, arms = columns.filled("item"), _arms(columns)
    item = items.codes.astype(np.int64)
    questions = columns.text("question")
    order = read_order(columns)
    scores = columns.shares("score")
    labels, label_names = _labels(columns, item, questions.codes.astype(np.int64))
    answers, decisive = read_answers(columns), read_decisive(columns, scores)
    undecided = np.where(answers == 4, 1 - decisive, 0.0)
    same = columns.json_number("probabilities", "C", answers == 4)
    rows = pd.DataFrame(
        {
            "item": items,
            "cluster": _clusters(columns, item),
            "group": _apart_from_pooled(_of_item(columns, "group", item)),
            "judge": _apart_from_pooled(columns.text("judge", _single_spaced)),
            "question": questions,
            "answers": answers,
            "arm": arms,
            "order": order,
            "repeat": columns.text("repeat"),
            "label": labels,
            "score": scores,
            "decisive": decisive,
            "undecided": undecided,
            "same": np.fmin(same, undecided),
            "problem": columns.text("problem"),
        },
        copy=False,
    )
    rows["classes"] = rows.groupby("question")["label"].transform("nunique") if labels.max() >= 0 else 0
    rows["chance"] = _chances(columns, rows, chance)
    both_orders = bool(np.isin(item[order == Placement.FIRST], item[order == Placement.SECOND]).any())
    notes = (_ONE_ORDER,) if order.any() and not both_orders else ()
    fates = _fates(columns, item, arms, ~np.isnan(scores))
    score = (score or _named_score(columns)) if both_orders else None
    originals = scores[np.asarray(arms == ORIGINAL) & ~np.isnan(scores)]
    plain = int(np.isin(originals, (0, 1)).sum())
    right_or_wrong = not order.any() and plain >= max((1 - MOST_TIES) * len(originals), 1)
    return Trials(rows, fates, score, right_or_wrong, label_names, columns, notes)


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
    return columns.choice("order", {"first": Placement.FIRST, "second": Placement.SECOND}, remedy)


def read_decisive(columns: TrialColumns, scores: Floats) -> Floats:
    decisive = columns.shares("decisive")
    columns.refuse(
        np.abs(scores - 0.5) > decisive / 2 + 1e-3,
        "decisive",
        "It is too small for the row's score, in which an answer that is not decisive counts as 0.5.",
    )
    return np.where(np.isnan(decisive), scores != 0.5, decisive)


def _named_score(columns: TrialColumns) -> Score:
    """A run's trials name its score, so that comparing them gives the run's own figures."""
    remedy = f"Give all rows the same one of {', '.join(SCORES)}, or choose one with --score."
    named = columns.choice("scoring", {name: code for code, name in enumerate(SCORES, 1)}, remedy)
    columns.refuse((named > 0) & (named != named.max()), "scoring", remedy)
    return SCORES[named.max() - 1] if named.any() else DEFAULT_SCORE


def _arms(columns: TrialColumns) -> pd.Categorical:
    usual = (ORIGINAL, "ablated", PLACEBO)
    arms = columns.filled("arm", lambda arm: value_key(arm) if value_key(arm) in usual else arm)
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


def _single_spaced(name: str) -> str:
    """A no-break space can't be seen, so it must not make a judge or cluster of its own."""
    return " ".join(name.split())


def _of_item(columns: TrialColumns, name: str, item: Codes) -> pd.Categorical:
    """A column that describes the item, which need be filled in on only one of its rows."""
    values = columns.kinds(name) if name == "group" else columns.text(name, _single_spaced)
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
    return renamed(renamed(values, "", BLANK), POOLED, f"{POOLED} (named)")


def renamed(values: pd.Categorical, old: str, new: str) -> pd.Categorical:
    """`new` is starred if another value has that name."""
    while new in values.categories:
        new += "*"
    return values.rename_categories({old: new})


def _labels(columns: TrialColumns, item: Codes, question: Codes) -> tuple[Codes, list[str]]:
    """Each row's code, and each code's label as it was first typed."""
    values = columns.text("label", value_key)
    given = np.asarray(values != "")
    if not given.any():
        return np.full(len(item), -1), []
    typed = {value_key(label): label for label in columns.text("label").categories[::-1]}
    owner = pd.factorize(item * (question.max() + 1) + question)[0]
    labels = columns.shared("label", values.codes.astype(np.int64), given, owner, _OWN_ID)[owner]
    columns.refuse(
        (labels < 0) & np.isin(question, question[given]),
        "label",
        "Other items have one, and balanced accuracy needs them all: fill it in, or remove the column.",
    )
    return labels, [typed[key] for key in values.categories]


def _chances(columns: TrialColumns, rows: pd.DataFrame, given: float | None) -> Floats:
    """The `chance` column's, else the one `given`, else what labels or orders imply. None is assumed."""
    chances = columns.shares("chance")
    columns.refuse(chances == 1, "chance", "Give the score of a judge that guesses, such as 0.5.")
    if given is not None:
        columns.refuse(np.abs(chances - given) > 0.005, "chance", f"--chance is {given:g}. Leave one out.")
    trial = [rows["question"], rows["answers"], rows["item"]]

    def of_item(values: Floats) -> Floats:
        uniform = np.isnan(values).all() or (values == values[0]).all()
        return values if uniform else pd.Series(values).groupby(trial).transform("mean").to_numpy()

    classes = rows["classes"].to_numpy()
    chances = of_item(chances)
    for implied in (
        np.nan if given is None else given,
        np.where(classes > 1, 1 / classes.clip(1), np.nan),
        of_item(np.where(rows["order"] != Placement.NONE, 0.5, np.nan)),
    ):
        chances = np.where(np.isnan(chances), implied, chances)
    remedy = (
        "Give the score of a judge that guesses with --chance (in Python, `chance=`): "
        "0.5 for two answers, 0.25 for four."
    )
    if np.isnan(chances).all():
        raise InputError(f"{columns.name} does not say what chance is. {remedy}")
    columns.refuse(np.isnan(chances), "chance", remedy)
    return chances


def _fates(columns: TrialColumns, item: Codes, arms: pd.Categorical, scored: Mask) -> dict[str, Codes]:
    remedy = f"Give one of {', '.join(_FATES)}; or rename the column."
    known = {**{arm.lower(): 0 for arm in arms.categories}, **_FATES}

    def stated(name: str, rows: Mask | bool, judged: Mask) -> Codes:
        """An unknown status can only mean that the item was dropped, unless the item was `judged`."""
        fates = columns.choice(name, known, remedy, other=_UNKNOWN)
        given = (fates > 0) & rows
        columns.refuse(given & (fates == _UNKNOWN) & judged[item], name, remedy)
        fates[fates == _UNKNOWN] = Fate.DROPPED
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
        in_arm = np.asarray(arms == arm)
        has_rows, judged = np.bincount(item, in_arm) > 0, np.bincount(item, in_arm & scored) > 0
        if f"status_{key}" in columns.names:
            fate = stated(f"status_{key}", True, judged)
        else:
            own, general = (stated("status", rows, judged) for rows in (in_arm, np.asarray(arms == ORIGINAL)))
            fate = np.where(own < 0, general, own)
        fate = np.where(fate < 0, np.where(has_rows, Fate.REWRITTEN, Fate.DROPPED), fate)
        if arm == PLACEBO:  # it keeps the cues, so the sides still differ
            fate[fate == Fate.CUE_ONLY] = Fate.REWRITTEN
        fates[arm] = fate
    return fates
