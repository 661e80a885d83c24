"""The verifier's word on whether a gold answer still follows."""

import json
from dataclasses import replace

import pandas as pd
import pytest

import ablate
from ablate.models.protocols import Answer
from ablate.reporting.cautions import cautions
from ablate.reporting.methods import methods
from ablate.reviewing.decisions import apply_ratings
from ablate.reviewing.results import Ratings, Veto
from ablate.rewriting.outcome import Outcome
from tests.scripted import ScriptedJudge, ScriptedVerifier

ROWS = [
    {"id": "slow", "text": "The courier answered very slowly.", "label": "0"},
    {"id": "dull", "text": "The play was very dull.", "label": "0"},
    {"id": "kind", "text": "The nurse was very kind.", "label": "1"},
]


def knows(prompt):
    return "B" if "slowly" in prompt else "A"


@pytest.fixture
def run(tmp_path):
    def outcomes(verifier=None, rows=ROWS, command=ablate.rewrite, **options):
        options |= {"verifier": verifier} if verifier else {}
        names = {"0": "negative", "1": "positive"}
        report = command(rows, out=tmp_path / "run", rewriter="rules", label_names=names, **options)
        lines = map(json.loads, (tmp_path / "run" / "items.jsonl").read_text().splitlines())
        return report, {line["id"]: line for line in lines if line["arm"] == "ablated"}

    return outcomes


def statuses(outcomes):
    return [outcome["status"] for outcome in outcomes.values()]


def gold_check(outcome):
    return next(check for check in outcome["checks"] if check["name"] == "gold_answer")


def test_an_item_whose_answer_rested_on_the_cue_is_left_out(run, tmp_path):
    verifier = ScriptedVerifier(gold=knows)
    report, outcomes = run(verifier, question="How does the writer feel?", placebo=True)
    assert statuses(outcomes) == ["needs_cue", "ablated", "ablated"]
    assert len(verifier.gold_prompts) == 3
    for shown in (ROWS[0]["text"], "The courier answered.", "writer feel?", "positive", "Answer: negative"):
        assert shown in verifier.gold_prompts[0]
    assert "caught 12 of 12" in methods(report)
    assert "caught 12 of 12" in (tmp_path / "run" / "DATA_CARD.md").read_text()


def test_a_verifier_that_leans_to_yes_gets_a_higher_bar(run):
    verifier = ScriptedVerifier(
        gold=lambda prompt: 0.95 if "slowly" in prompt else 0.99,
        in_gold_exam=lambda holds: 0.9 + 0.09 * holds,
    )
    report, outcomes = run(verifier)
    assert statuses(outcomes) == ["needs_cue", "ablated", "ablated"]
    assert report.run.gold_marks.standing == "assisted"


@pytest.mark.parametrize("always", "AB")
def test_a_verifier_without_skill_neither_vouches_for_items_nor_drops_them(run, always):
    report, outcomes = run(ScriptedVerifier(gold=lambda _: always, in_gold_exam=lambda _: always))
    assert statuses(outcomes) == ["ablated"] * 3
    assert gold_check(outcomes["slow"])["skipped"]
    assert "too little skill" in " ".join(report.cautions)


@pytest.mark.parametrize(("problem", "status"), [("unreadable", "rejected"), ("error", "error")])
def test_no_answer_is_no_pass(run, problem, status):
    _, outcomes = run(ScriptedVerifier(gold=lambda p: Answer("?", problem=problem) if "dull" in p else "A"))
    assert statuses(outcomes) == ["ablated", status, "ablated"]


def test_without_a_verifier_the_check_is_skipped(run):
    assert gold_check(run()[1]["slow"])["skipped"]


def test_the_headline_when_every_item_needs_its_cue(run):
    report, _ = run(ScriptedVerifier(gold=lambda _: "B"))
    assert report.headline[0].startswith("The gold answer was judged to rest on a cue in every item")


def test_a_verifier_that_also_judges_gets_a_caution(run):
    judge = ScriptedJudge(lambda _: {"A": 1.0, "B": 0.0}, name=ScriptedVerifier.name)
    report, _ = run(ScriptedVerifier(gold=knows), command=ablate.run, judge=judge)
    assert "both a judge and the verifier" in " ".join(report.cautions)
    assert report.effects[0].survival.needs_cue.estimate == 1
    other = replace(report.run, gold_marks=replace(report.run.gold_marks, verifier="another"))
    assert "both a judge" not in " ".join(cautions(replace(report, run=other), None))


def test_a_dry_run_counts_the_exam_and_each_item_and_asks_nothing():
    verifier = ScriptedVerifier()
    labelled, bare = (
        ablate.estimate(rows, command="rewrite", rewriter="rules", verifier=verifier).verifier.calls
        for rows in (ROWS, [{"text": row["text"]} for row in ROWS])
    )
    assert labelled - bare == 24 + 3
    assert not verifier.gold_prompts


def test_the_methods_name_the_fields_and_the_lexicon_in_use(run):
    report, _ = run(rows=[{"text": "Perhaps it works."}], cues="hedge")
    assert "with the hedge lexicon and a" in methods(report)
    assert "the field “text”" in methods(report)


@pytest.mark.parametrize(("status", "if_lost"), [("needs_cue", 0.75), ("needs_cue_confirmed", 1)])
def test_only_a_review_takes_an_item_out_of_the_stress_test(status, if_lost):
    trials = [
        {"item": i, "arm": arm, "score": 1, "status": "ablated" if i < 4 else status}
        for i in range(8)
        for arm in ("original", "ablated")[: 1 + (i < 4)]
    ]
    effect = ablate.compare(pd.DataFrame(trials), chance=0.5).effects[0]
    assert (effect.dropped, effect.survival.if_lost.estimate) == (4, pytest.approx(if_lost))


def test_a_label_that_raters_found_lost_needs_its_cue():
    lost, faulty = "vetoed in review: the label no longer holds", "vetoed in review: a cue is left"
    vetoes = (Veto("a", "ablated", (lost,)), Veto("b", "ablated", (faulty, lost)))
    outcomes = [Outcome(name, "ablated", "ablated", {}) for name in "ab"]
    decided = apply_ratings(outcomes, Ratings(1, None, {}, None, 0, None, None, vetoes, ()), list)
    assert [outcome.status for outcome in decided] == ["needs_cue", "rejected"]
