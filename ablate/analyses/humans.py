"""People against models, in one mixed-effects logistic model of both."""

import numpy as np
import pandas as pd
from scipy import special

from ablate.analyses.human_trials import read_human_trials
from ablate.analyses.mixed_model import MixedFit, fit_mixed
from ablate.analyses.results import HumanContrast, Humans, Term
from ablate.errors import InputError
from ablate.stats.columns import TrialTable
from ablate.stats.intervals import ROUNDING, Codes, Fit, corrected
from ablate.stats.pairing import Scores, task_names
from ablate.stats.results import ORIGINAL, Estimate
from ablate.stats.trials import Fate, read_trials

_CELL = ["group", "question", "answers", "arm"]
_FACTORS = {
    "item": ["item"],
    "cluster": ["cluster"],
    "rater": ["source", "judge"],
    "cluster:source": ["cluster", "source"],
    "rater:cell": ["source", "judge", *_CELL],
}
_ALL_THE_SAME = "Where all of the people's or the models' answers were the same, they are not in the fit."


def analyze_humans(trials: pd.DataFrame, human_trials: TrialTable) -> Humans:
    """People's trials need `item`, `participant`, and either `score` or a survey's `answer` and `order`."""
    rows = _both_sources(trials, human_trials)
    # Log odds are infinite where every answer is the same.
    sums = rows.groupby([*_CELL, "source"])[["chosen", "decisive"]].transform("sum")
    share = sums["chosen"] / sums["decisive"]
    varied = share.between(ROUNDING, 1 - ROUNDING)
    fitted = rows[varied & (rows["decisive"] > ROUNDING)]
    if min(fitted["cluster"].nunique(), fitted["judge"].nunique()) < 2:
        raise InputError(
            "The mixed model needs answers that vary, from at least two raters and on at least two clusters. "
            "Add participants or templates."
        )
    conditions = fitted.groupby([*_CELL, "source"]).ngroup()
    factors = _factors(fitted)
    shares = (fitted["chosen"] / fitted["decisive"]).clip(0, 1).to_numpy()
    fit = fit_mixed(shares, fitted["decisive"].to_numpy(), conditions.to_numpy(), factors)

    by_cell = rows.assign(condition=conditions, share=share).groupby(_CELL, sort=False)
    contrasts, terms = zip(*(_contrast(cell, fit) for _, cell in by_cell), strict=True)
    raters = rows.groupby("source")["judge"].nunique()
    return Humans(
        formula=" + ".join(["choice ~ 0 + cell + cell:models", *(f"(1 | {name})" for name in factors)]),
        participants=int(raters["humans"]),
        judges=int(raters["models"]),
        items=rows["item"].nunique(),
        contrasts=tuple(corrected(contrasts, "humans", "models", "difference")),
        terms=tuple(term for of_cell in terms for term in of_cell),
        random_sd=fit.random_sd,
        notes=() if varied.all() else (_ALL_THE_SAME,),
    )


def _both_sources(trials: pd.DataFrame, human_trials: TrialTable) -> pd.DataFrame:
    """People's and models' answers, on the items and questions that both answered."""
    run = read_trials(trials, "probability")  # a share of answers, as the people's is
    if (run.rows["label"] >= 0).any() or (run.rows["chance"] != 0.5).any():
        raise InputError(
            "People are compared with models on pairs. Use a run of control and experimental pairs."
        )
    people = read_human_trials(human_trials, run.rows)
    people = people.assign(trials=1, chosen=people["score"] - (1 - people["decisive"]) / 2)
    scores = Scores(run)
    models = pd.concat(scores.of(arm).assign(arm=arm) for arm in (ORIGINAL, *run.fates))
    models = models[models["score"].notna() & (models["fate"] == Fate.REWRITTEN)]

    sources = people.assign(source="humans"), models.assign(source="models")
    both = pd.concat(sources, join="inner", ignore_index=True)
    both = both[both.groupby(["item", *_CELL])["source"].transform("nunique") == 2]
    if both.empty:
        raise InputError(
            "No model scored the items and questions that people answered. Check the run's folder."
        )
    # Without undecided answers on offer, a score of 0.5 is a tie between the sides.
    two_way = both["answers"] != 4
    return both.assign(
        decisive=both["decisive"].mask(two_way, both["trials"]),
        chosen=both["chosen"].mask(two_way, both["score"] * both["trials"]),
    )


def _factors(rows: pd.DataFrame) -> dict[str, Codes]:
    """Leaves out any that groups the rows just as an earlier one does."""
    factors: dict[str, Codes] = {}
    for name, columns in _FACTORS.items():
        codes = rows.groupby(columns, sort=False).ngroup().to_numpy()
        if not any(np.array_equal(codes, earlier) for earlier in factors.values()):
            factors[name] = codes
    return factors


def _contrast(cell: pd.DataFrame, fit: MixedFit) -> tuple[HumanContrast, list[Term]]:
    group, question, answers, arm = cell.iloc[0][_CELL]
    people, models = (cell[cell["source"] == source] for source in ("humans", "models"))
    human, model = (side["condition"].max() for side in (people, models))
    name = ", ".join(filter(None, (group, question, answers and f"{answers}-way", arm)))
    # The spread between clusters and between raters is itself estimated, so the scarcer of the two sets df.
    df = max(min(cell["cluster"].nunique() - 1, cell.groupby(["source", "judge"]).ngroups - 2), 1)
    terms, difference = [], Estimate()
    if not np.isnan(human):
        terms.append(Term(f"{name}: people", fit.contrast({int(human): 1}, df).estimate()))
    if not np.isnan(human + model):
        difference = fit.contrast({int(model): 1, int(human): -1}, df).estimate()
        terms.append(Term(f"{name}: models minus people", difference))
    counts = int(people["trials"].sum()), int(models["trials"].sum())
    shares = _probability(people, fit, df), _probability(models, fit, df)
    return HumanContrast(group, *task_names(question, answers), arm, *counts, *shares, difference), terms


def _probability(side: pd.DataFrame, fit: MixedFit, df: int) -> Estimate:
    if side["condition"].isna().all():
        return Fit(float(side["share"].iloc[0])).estimate()
    odds = fit.contrast({int(side["condition"].max()): 1}, df).estimate()
    estimate, low, high = special.expit([odds.estimate, odds.low, odds.high]).tolist()
    return Estimate(estimate, low, high, p=odds.p)
