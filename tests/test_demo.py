import pytest

import ablate
from ablate.study.run_folder import RunFolder
from tests.scripted import ScriptedRewriter


def indifferent(first, second):
    return 0.5


def test_the_llm_writes_every_sentence_and_has_few_to_write(tmp_path, quick_checks):
    asked = set()

    def cut_at_the_cue(sentence, prompt):
        asked.add(sentence)
        cue = ablate.flag(text=sentence)[0].cues[0]
        return sentence[: cue.start].rstrip() + "."

    ablate.demo(
        rewriter=ScriptedRewriter(cut_at_the_cue),
        judge=indifferent,
        checks=quick_checks,
        out=tmp_path / "run",
    )
    outcomes = RunFolder(tmp_path / "run").outcomes()
    assert {outcome.status for outcome in outcomes} == {"ablated"}
    assert "rules" not in {attempt.author for outcome in outcomes for attempt in outcome.attempts}
    assert 5 <= len(asked) <= 12


@pytest.mark.models
def test_a_real_judge_loses_its_effect_in_one_group_and_keeps_it_in_the_other():
    report = ablate.demo(rewriter="rules")
    verdicts = {effect.group: effect.verdict for effect in report.effects}
    assert (verdicts["service"], verdicts["food"]) == ("weaker", "persists")
    assert report.headline[0].startswith("The result depends on the group")
