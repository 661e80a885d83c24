"""Reads people's trials, and places them in the run that they answer."""

import numpy as np
import pandas as pd

from ablate.errors import InputError
from ablate.items.names import listed
from ablate.stats.columns import TrialColumns, TrialTable
from ablate.stats.intervals import Floats
from ablate.stats.results import ORIGINAL
from ablate.stats.trials import Placement, read_answers, read_decisive, read_order

_UNDECIDED = 3
_ANSWERS = {
    **dict.fromkeys(("a", "passage a"), Placement.FIRST),
    **dict.fromkeys(("b", "passage b"), Placement.SECOND),
    **dict.fromkeys(("c", "d", "same", "the same", "they are the same", "cannot tell"), _UNDECIDED),
}


def read_human_trials(source: TrialTable, run: pd.DataFrame) -> pd.DataFrame:
    """The scored trials. `run` is the models' rows, which supply whatever the people's leave no doubt of."""
    columns = TrialColumns(source)
    columns.require(["item", "participant"])
    scores = columns.shares("score") if "score" in columns.names else _scores(columns)
    scored = ~np.isnan(scores)
    if not scored.any():
        raise InputError(f"{columns.name} holds no answer. Fill in its answer or score column.")
    participants = columns.text("participant")
    columns.refuse(scored & np.asarray(participants == ""), "participant", "Say whose answer it is.")

    def known(name: str, default: str = "") -> pd.Series[str]:
        named, choices = pd.Series(columns.text(name)).astype(str).replace("", default), run[name].unique()
        remedy = f"The run has {listed(choices)}: give one."
        columns.refuse(scored & ~named.isin(choices).to_numpy(), name, remedy)
        return named

    questions, formats = run["question"].unique(), run["answers"].unique()
    answers = read_answers(columns)
    undecided = "score" not in columns.names and (scores == 0.5).any()
    answers[answers == 0] = 4 if undecided else formats.min()
    for unmatched in np.setdiff1d(answers[scored], formats):
        raise InputError(
            f"{columns.name} has {unmatched}-way answers, and the run has none. "
            f"Run the study with --answers {unmatched}."
        )
    trials = pd.DataFrame(
        {
            "judge": pd.Series(participants).astype(str),
            "item": known("item"),
            "question": known("question", questions[0] if len(questions) == 1 else ""),
            "arm": known("arm", ORIGINAL),
            "answers": answers,
            "score": scores,
            "decisive": read_decisive(columns, scores),
        }
    )
    items = run.drop_duplicates("item")[["item", "cluster", "group"]].astype({"item": str, "group": str})
    return trials[scored].merge(items, on="item")


def _scores(columns: TrialColumns) -> Floats:
    columns.require(["answer", "order"])
    answer = columns.choice("answer", _ANSWERS, "Give A, B, same or cannot tell, or leave it empty.")
    order = read_order(columns)
    columns.refuse((answer > 0) & (order == Placement.NONE), "order", "Copy it from the survey's lists.")
    return np.select([answer == 0, answer == _UNDECIDED], [np.nan, 0.5], answer == order)
