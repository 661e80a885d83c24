"""How the judges behaved: position bias, and trials left unscored."""

from collections import Counter
from collections.abc import Iterator

import pandas as pd

from ablate.stats.intervals import Design
from ablate.stats.pairing import task_names
from ablate.stats.results import PositionBias, Unscored
from ablate.stats.trials import Fate

_OF_BIAS = ["judge", "question", "answers", "cluster", "first", "second"]


def position_bias(scores: pd.DataFrame, arm: str) -> Iterator[PositionBias]:
    """Cue-only items stay out: no judge saw them."""
    judged = scores.loc[scores["fate"] == Fate.REWRITTEN, _OF_BIAS].dropna(subset=["first", "second"])
    for (judge, question, answers), part in judged.groupby(["judge", "question", "answers"]):
        first, second = part["first"].to_numpy(), part["second"].to_numpy()
        gap = Design(part["cluster"].to_numpy()).fit(first - second).estimate()
        yield PositionBias(
            str(judge),
            *task_names(question, answers),
            arm,
            len(part),
            float(first.mean()),
            float(second.mean()),
            gap,
            in_choices=True,
        )


def unscored(rows: pd.DataFrame) -> Iterator[Unscored]:
    missing = rows[rows["score"].isna()]
    totals = rows.groupby(["judge", "arm"]).size().to_dict() if len(missing) else {}
    for (judge, arm), part in missing.groupby(["judge", "arm"]):
        problems = Counter(problem or "unknown" for problem in part["problem"])
        yield Unscored(str(judge), str(arm), totals[judge, arm], len(part), dict(problems.most_common()))
