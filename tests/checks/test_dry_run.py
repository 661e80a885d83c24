"""A dry run asks no model, and what it assumes in place of their answers hides no calls."""

import pytest

import ablate
from ablate.models.pool import ModelPool
from ablate.models.protocols import Answer
from tests.scripted import ScriptedJudge, ScriptedRewriter, ScriptedVerifier

ROWS = [{"text": "Ada often knits scarves."}, {"text": "Omar often buys sweaters."}]


@pytest.fixture(autouse=True)
def checking_models(models, monkeypatch):
    """They stand in for the profile's, refuse what has "buys", and have their answers cached."""

    def classify(requests):
        models.classified += requests
        for index, request in enumerate(requests):
            yield index, Answer(probabilities={"entailment": float("buys" not in request.second)})

    models.classify = classify
    models.identity = {"model": "scripted checks"}
    monkeypatch.setattr(ModelPool, "_backend", lambda *_: models)


@pytest.fixture
def assisted(tmp_path):
    """A verifier whose exam is in the cache, and showed that it needs the checking models."""
    verifier = ScriptedVerifier(in_exam=lambda right: 0.7 + 0.2 * right)
    verifier.identity = {"model": "assisted"}
    report = ablate.rewrite(
        [{"text": "Bo soon left."}], rewriter="rules", verifier=verifier, out=tmp_path / "exam"
    )
    assert report.run.marks.standing == "assisted"
    verifier.requests.clear()
    return verifier


def test_the_checking_models_are_not_asked_and_the_estimate_covers_the_run(assisted, models, tmp_path):
    writer = ScriptedRewriter(lambda *_: "Omar purchases sweaters.")
    options = {"rewriter": writer, "verifier": assisted, "rounds": 1}
    models.classified.clear()
    planned = ablate.estimate(ROWS, "rewrite", **options)
    assert models.classified == writer.requests == assisted.requests == []
    assert any("checking models" in assumption for assumption in planned.assumptions)

    ablate.rewrite(ROWS, out=tmp_path / "run", **options)
    assert planned.rewriter.calls >= len(writer.requests) > 0
    assert planned.verifier.calls >= len(assisted.requests) > 0
    after = ablate.estimate(ROWS, "rewrite", **options)
    assert (after.rewriter.calls, after.verifier.calls, after.assumptions) == (0, 0, ())


def test_an_unchecked_item_is_counted_for_the_judge(assisted):
    pairs = [{"control": "Ada often knits scarves.", "experimental": "Ada often knits gloves."}]
    options = {"rewriter": "rules", "verifier": assisted, "judge": ScriptedJudge(None), "question": "Which?"}
    assert ablate.estimate(pairs, **options).judges[0].calls == 2 * 2  # arms and orders


def test_a_sentence_that_awaits_the_verifier_does_not_hide_its_neighbour_from_the_writer():
    rows = [{"text": "Bo soon left. Ada almost fell off the wall."}]
    planned = ablate.estimate(rows, "rewrite", rewriter=ScriptedRewriter(None), verifier=ScriptedVerifier())
    assert (planned.rewriter.calls, planned.verifier.calls) == (1, 40 + 2)
