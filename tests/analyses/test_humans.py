"""Every trial here is simulated: none comes from a person or a model."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pydantic import TypeAdapter

import ablate
from ablate.analyses.humans import analyze_humans
from ablate.analyses.results import Humans
from ablate.analyses.survey import survey_lists
from ablate.errors import InputError
from ablate.items.item import Item

FIXTURES = Path(__file__).parent / "fixtures"
SIMULATED = pd.read_csv(FIXTURES / "simulated_trials.csv")
MODELS = (
    SIMULATED[SIMULATED.rater.str.startswith("model")]
    .rename(columns={"rater": "judge"})
    .assign(arm="original", chance=0.5)
)
PEOPLE = SIMULATED[SIMULATED.rater.str.startswith("person")].rename(columns={"rater": "participant"})

ITEMS = [
    Item(str(i), {"control": f"c{i}", "experimental": f"e{i}"}, str(i // 4), "filled") for i in range(48)
]
QUESTIONS = {"filled": {"character": "To her?", "reader": "To you?"}}


def test_the_fit_agrees_with_lme4_and_prints_nothing(capfd):
    found = analyze_humans(MODELS, PEOPLE)
    terms = {term.name: term.estimate for term in found.terms}
    for term, estimate, se in pd.read_csv(FIXTURES / "lme4_fixed.csv").itertuples(index=False):
        group, _, model = term.removeprefix("group").partition(":")
        ours = terms[f"{group}, original: {'models minus people' if model else 'people'}"]
        assert ours.estimate == pytest.approx(estimate, abs=0.005)
        assert ours.se == pytest.approx(se, rel=0.02)
    from_r = pd.read_csv(FIXTURES / "lme4_random.csv").to_numpy()
    variances = {name.replace("group", "cell"): sd**2 for name, sd in from_r}
    assert {name: sd**2 for name, sd in found.random_sd.items()} == pytest.approx(variances, abs=0.005)
    assert (found.participants, found.judges, found.items) == (12, 6, 40)
    assert capfd.readouterr() == ("", "")


def test_few_clusters_widen_the_intervals_by_the_t_distribution():
    few = MODELS.cluster.drop_duplicates()[:4]
    found = analyze_humans(*(side[side.cluster.isin(few)].assign(group="one") for side in (MODELS, PEOPLE)))
    difference = found.contrasts[0].difference
    assert (difference.high - difference.estimate) / difference.se == pytest.approx(3.182, abs=0.001)


def test_models_that_never_vary_get_no_interval():
    found = analyze_humans(MODELS.assign(score=1), PEOPLE)
    for contrast in found.contrasts:
        assert (contrast.models.estimate, contrast.models.low, contrast.difference.estimate) == (
            1,
            None,
            None,
        )
        assert contrast.humans.low < contrast.humans.estimate < contrast.humans.high
    assert "not in the fit" in found.notes[0]
    assert TypeAdapter(Humans).validate_json(json.dumps(asdict(found), allow_nan=False)) == found


@pytest.mark.parametrize(
    ("people", "message"),
    [
        (PEOPLE.drop(columns="participant"), "no column 'participant'"),
        (PEOPLE.assign(participant=""), "row 1: participant is empty"),
        (PEOPLE.assign(item=99), "row 1: item is '99'"),
        (PEOPLE.assign(question="other"), "row 1: question is 'other'"),
        (PEOPLE.assign(answers=4), "--answers 4"),
        (PEOPLE.assign(score=None), "holds no answer"),
        (PEOPLE.drop(columns="score").assign(answer="left", order="first"), "row 1: answer is 'left'"),
        (PEOPLE[PEOPLE.cluster == 1], "at least two clusters"),
    ],
)
def test_bad_human_trials_are_refused(people, message):
    with pytest.raises(InputError, match=message):
        analyze_humans(MODELS, people)


@pytest.mark.parametrize(("lists", "length"), [(None, 48), (12, 16)])
def test_lists_are_counterbalanced(lists, length):
    survey = survey_lists(ITEMS, QUESTIONS, lists, seed=1)
    assert not survey.duplicated(["list", "item"]).any()
    assert survey.value_counts(["item", "question", "order"]).tolist() == [1] * 48 * 4
    assert set(survey.value_counts(["list", "question", "order"])) == {length // 4}
    assert ((survey.order == "first") == survey.passage_a.str.startswith("e")).all()
    assert survey.equals(survey_lists(ITEMS, QUESTIONS, lists, seed=1))
    assert not survey.equals(survey_lists(ITEMS, QUESTIONS, lists, seed=2))


def test_a_number_of_lists_that_cannot_balance_is_refused():
    with pytest.raises(InputError, match="multiple of 4"):
        survey_lists(ITEMS, QUESTIONS, 6)


@pytest.mark.parametrize("answers", [2, 4])
def test_filled_lists_are_read_back_against_models_that_give_probabilities(answers):
    random = np.random.default_rng(0)
    survey = survey_lists(ITEMS, QUESTIONS)
    people = pd.concat(survey.assign(participant=survey["list"] + 4 * wave) for wave in range(6))
    picks_a = (random.random(len(people)) < 0.7) == (people.order == "first")
    people["answer"] = np.where(picks_a, "A", "b ")
    decisive = 1 if answers == 2 else 0.5
    if answers == 4:
        people["answer"] = people["answer"].mask(random.random(len(people)) < 0.2, "Cannot tell")
    models = pd.concat(survey[["item", "question", "order"]].assign(judge=judge) for judge in "xyz")
    models = models.assign(arm="original", answers=answers, decisive=decisive, score=0.5 + 0.4 * decisive)
    contrasts = analyze_humans(models, people).contrasts
    assert {contrast.question for contrast in contrasts} == {"character", "reader"}
    for contrast in contrasts:
        assert contrast.humans.estimate == pytest.approx(0.7, abs=0.05)
        assert contrast.models.estimate == pytest.approx(0.9, abs=0.01)
        assert contrast.difference.low > 0
        assert (contrast.human_trials, contrast.model_trials) == (576, 288)


def test_a_survey_guards_against_formulas_only_in_a_spreadsheet_s_format(tmp_path):
    pairs = [{"control": f"- Ann sat {n}.", "experimental": f"- Ann ran {n}."} for n in range(4)]
    ablate.judge(pairs, judges=[lambda first, second: "A"], question="Which?", out=tmp_path / "run")
    for name in ("lists.csv", "lists.jsonl"):
        ablate.survey(tmp_path / "run", out=tmp_path / name)
    assert pd.read_csv(tmp_path / "lists.csv").passage_a.str.startswith("'- Ann").all()
    assert pd.read_json(tmp_path / "lists.jsonl", lines=True).passage_a.str.startswith("- Ann").all()
