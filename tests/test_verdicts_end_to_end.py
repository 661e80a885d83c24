"""Judges with a known truth must get the right verdict, through the whole pipeline."""

import itertools
import zlib

import pytest

import ablate
from tests.scripted import ScriptedJudge, ScriptedRewriter, passages

PEOPLE = ["baker", "pilot", "nurse", "farmer", "tailor", "judge", "miner", "sailor", "potter", "clerk"]
PLACES = ["barn", "shed", "hall", "yard", "attic", "cellar", "garage", "kitchen", "studio", "office"]
PAIRS = [
    {
        "template": f"{person} {place}",
        "control": f"The {person} slowly opened the {place} and saw a {tame}.",
        "experimental": f"The {person} slowly opened the {place} and suddenly saw a wild {wild}.",
    }
    for person, place in itertools.product(PEOPLE, PLACES)
    for tame, wild in [("cat", "bear"), ("dog", "wolf")]
]
AS_WRITTEN = {pair["experimental"] for pair in PAIRS}


def judge(name, appeal):
    def reply(prompt):
        first, second = passages(prompt)
        noise = (zlib.crc32(prompt.encode()) % 100 - 49.5) / 1000
        a = 0.5 + 0.3 * (appeal(first) - appeal(second)) + noise
        return (
            {"A": 0.8 * a, "B": 0.8 * (1 - a), "C": 0.1, "D": 0.1}
            if "\nD. " in prompt
            else {"A": a, "B": 1 - a}
        )

    return ScriptedJudge(reply, name)


def reword(sentence, prompt):
    if "Keep:" in prompt:
        return sentence.replace("opened", "unlocked")
    return sentence.replace("slowly ", "").replace("suddenly ", "")


@pytest.fixture(scope="module")
def reports():
    return {}


@pytest.fixture
def report(reports, quick_checks):
    judges = [
        judge("counts cues", lambda text: text.count("ly ")),
        judge("ignores cues", lambda text: "wild" in text),
        judge("minds any rewording", lambda text: text in AS_WRITTEN),
        ScriptedJudge(lambda prompt: {"A": 1.0, "B": 0.0}, "always A"),
    ]
    if not reports:
        reports["once"] = ablate.run(
            PAIRS, judge=judges, rewriter=ScriptedRewriter(reword), question="Which feels longer?",
            answers="2,4", placebo=True, score="probability", checks=quick_checks,
        )  # fmt: skip
    return reports["once"]


@pytest.mark.parametrize("answers", [2, 4])
@pytest.mark.parametrize(
    ("name", "verdict", "not_specific"),
    [
        ("counts cues", "removed", False),
        ("ignores cues", "unchanged", False),
        ("always A", "no_effect", False),
        ("minds any rewording", "removed", True),
    ],
)
def test_known_truths(report, answers, name, verdict, not_specific):
    (effect,) = [e for e in report.effects if (e.judge, e.answers, e.arm) == (name, answers, "ablated")]
    assert (effect.n, effect.clusters) == (200, 100)
    assert (effect.verdict, effect.not_specific) == (verdict, not_specific)


def test_a_judge_that_always_says_a_has_the_whole_position_gap(report):
    gaps = {bias.gap.estimate for bias in report.position_bias if bias.judge == "always A"}
    assert gaps == {1.0}
