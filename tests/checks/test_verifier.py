import json

import pytest

import ablate
from ablate.checks.checker import Checker
from ablate.checks.profile import load_profile
from ablate.checks.result import Candidate
from ablate.checks.verifier import Verifier
from ablate.models.protocols import Answer
from ablate.prompts import load_prompts
from tests.scripted import ScriptedRewriter, ScriptedVerifier

SWEATERS = Candidate("Ada often knits scarves.", "Ada knits sweaters.")
DELETION = Candidate("Ada often knits scarves.", "Ada knits scarves.")


@pytest.fixture
def check(finder, pool):
    def results(backend, candidate):
        verifier = Verifier(pool.adopt(backend.name, backend), load_prompts().verify)
        [found] = Checker(load_profile("default"), finder, pool, verifier).check([candidate])
        return {result.name: result for result in found}, verifier.marks

    return results


@pytest.fixture
def rewrite(tmp_path):
    def run(text, **options):
        report = ablate.rewrite([{"text": text}], out=tmp_path / "run", **options)
        return report, json.loads((tmp_path / "run" / "items.jsonl").read_text())

    return run


def test_a_trusted_verifier_decides_alone_after_the_exact_checks(check, models):
    results, marks = check(ScriptedVerifier(), SWEATERS)
    assert (marks.standing, marks.right_passed, marks.wrong_refused) == ("trusted", marks.right, marks.wrong)
    assert all(result.passed for result in results.values())
    assert (results["panel"].skipped, results["panel"].value, models.classified) == (True, None, [])
    results, _ = check(ScriptedVerifier(), Candidate("Ada soon met Omar.", "Ada soon met Ivan."))
    assert {name for name, result in results.items() if not result.passed} == {"cues", "names"}


def test_a_plain_deletion_is_read_too(check):
    results, _ = check(ScriptedVerifier(lambda *_: "D"), DELETION)
    assert (results["verified"].passed, "loses something" in results["verified"].reason) == (False, True)


@pytest.mark.parametrize(
    "in_exam",
    [lambda _: 1.0, lambda _: 0.0, lambda right: 1.0 - right, lambda _: Answer(problem="unreadable")],
)
def test_a_verifier_without_skill_has_no_say(check, in_exam):
    backend = ScriptedVerifier(lambda *_: "B", in_exam)
    results, marks = check(backend, SWEATERS)
    assert (marks.standing, results["verified"].skipped, backend.requests) == ("ignored", True, [])
    assert not results["panel"].passed


def test_a_verifier_that_leans_to_yes_is_joined_and_its_doubt_counts(check):
    def value(probability):
        backend = ScriptedVerifier(lambda *_: probability, lambda right: 0.9 if right else 0.7)
        results, marks = check(backend, DELETION)
        assert (marks.standing, results["verified"].skipped) == ("assisted", True)
        assert results["panel"].readers[-1] == backend.name
        return results["panel"].value

    assert value(0.99) == value(0.9) > value(0.6)


def test_an_unreadable_verdict_is_no_pass(check):
    results, _ = check(ScriptedVerifier(lambda *_: Answer(problem="unreadable")), DELETION)
    assert (results["verified"].passed, results["verified"].value) == (False, None)


def test_a_failed_request_is_an_error_and_a_failed_exam_stops_the_run(rewrite, tmp_path):
    failure = Answer("HTTP 500", problem="error")
    _, outcome = rewrite("Ada soon left.", rewriter="rules", verifier=ScriptedVerifier(lambda *_: failure))
    assert (outcome["status"], outcome["reasons"]) == ("error", ["HTTP 500"])
    with pytest.raises(ablate.RunStopped, match="could not be tested: HTTP 500"):
        rewrite("Ada soon left.", rewriter="rules", verifier=ScriptedVerifier(in_exam=lambda _: failure))


def test_a_refused_rule_goes_to_the_writer_and_the_report_counts_both(rewrite):
    verifier = ScriptedVerifier(lambda _, rewrite: "B" if rewrite == "Ada left." else "A")
    report, outcome = rewrite(
        "Ada soon left. Bo was very sad.",
        rewriter=ScriptedRewriter(lambda *_: "Ada went away."),
        verifier=verifier,
    )
    assert outcome["rewrite"]["text"] == "Ada went away. Bo was sad."
    assert report.funnel[0].authors == {"scripted": 1, "rules": 1}
    assert report.funnel[0].readers == {"scripted verifier": 2}
    assert "scripted" not in str(verifier.requests[-1].messages)


def test_with_rules_alone_no_model_reads_and_the_report_says_so(rewrite, tmp_path):
    report, outcome = rewrite("Ada soon left.", rewriter="rules")
    assert (report.run.models, report.run.marks) == ((), None)
    assert {check["name"] for check in outcome["checks"] if check["skipped"]} >= {"verified", "panel"}
    assert "No model read the rewrites" in (tmp_path / "run" / "report.html").read_text()


@pytest.mark.parametrize(("verdict", "status"), [("A", "ablated"), ("F", "rejected")])
def test_the_verifier_has_the_last_word_on_a_disputed_cue(rewrite, verdict, status):
    writer = ScriptedRewriter(lambda *_: 'Now, Ada is tall.\nNO CUE: "Now"')
    verifier = ScriptedVerifier(lambda *_: verdict)
    _, outcome = rewrite("Now, Ada is very tall.", rewriter=writer, verifier=verifier, llm_only=True)
    assert (outcome["status"], outcome["rewrite"]["text"]) == (status, "Now, Ada is tall.")


def test_an_item_whose_flags_were_all_false_alarms_has_no_cues(rewrite):
    writer, verifier = ScriptedRewriter(lambda *_: 'NO CUE: "Now"'), ScriptedVerifier()
    _, outcome = rewrite("Now, Ada is tall.", rewriter=writer, verifier=verifier, llm_only=True)
    assert (outcome["status"], outcome["not_cues"], len(verifier.requests)) == ("no_cues", ["Now"], 1)


def test_writer_and_verifier_are_told_what_the_lexicon_says(rewrite, tmp_path):
    lexicon = tmp_path / "colours.toml"
    lexicon.write_text(
        'version = 1\ndescription = "A cue names a colour."\nablation = "replace"\n'
        '[[cues]]\ncategory = "colour"\nwords = "red"'
    )
    writer, verifier = ScriptedRewriter(lambda *_: "Ada has a coloured hat."), ScriptedVerifier()
    rewrite("Ada has a red hat.", rewriter=writer, verifier=verifier, lexicon=lexicon, default_lexicon=False)
    for request in (*writer.requests, *verifier.requests):
        opening = request.messages[0].content
        assert ("A cue names a colour." in opening, "neutral word" in opening, "time cue" in opening) == (
            True,
            True,
            False,
        )
    assert (len(writer.requests), len(verifier.requests)) == (1, 1)


def test_a_word_lists_cues_are_named_to_the_verifier(rewrite, tmp_path):
    (tmp_path / "hedges.txt").write_text("perhaps\n")
    verifier = ScriptedVerifier()
    rewrite("Ada perhaps left.", rewriter="rules", verifier=verifier, lexicon=tmp_path / "hedges.txt")
    assert 'Cues: "perhaps"' in verifier.requests[0].messages[-1].content


def test_a_dry_run_counts_the_exam_and_asks_nothing():
    writer, verifier = ScriptedRewriter(lambda *_: ""), ScriptedVerifier(in_exam=None)
    rows = [{"text": "Ada soon left."}, {"text": "Ada almost fell off the wall."}]
    planned = ablate.estimate(rows, "rewrite", rewriter=writer, verifier=verifier)
    assert (planned.rewriter.calls, planned.verifier.calls) == (1, 40 + 2)
    assert writer.requests == verifier.requests == []
