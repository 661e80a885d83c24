"""The bundled lexicons that `--cues` loads, and word lists. The sentences are model-written."""

import pytest

import ablate
from ablate.cli.terminal import TerminalProgress
from ablate.cues.lexicon import load_lexicon
from ablate.study.run_folder import RunFolder
from tests.scripted import ScriptedRewriter, ScriptedVerifier


@pytest.fixture
def rewritten(tmp_path):
    """Each text's accepted rewrite, or else its status."""

    def rewrite(texts, **options):
        ablate.rewrite([{"text": text} for text in texts], out=tmp_path / "run", **options)
        outcomes = RunFolder(tmp_path / "run").outcomes()
        return {o.original["text"]: o.rewrite["text"] if o.kept else o.status for o in outcomes}

    return rewrite


def flagged(text, **options):
    return [cue.text for cue in ablate.flag(text=text, **options)[0].cues]


def test_a_bundled_lexicon_is_loaded_only_when_it_is_named():
    text = "Perhaps she did not see the very old map."
    assert {name.split(".")[0] for name in load_lexicon(["default"]).categories} == {"temporal", "intensity"}
    assert flagged(text) == ["very"]
    assert flagged(text, cues="Negation, hedge.adverb, intensity") == ["Perhaps", "not", "very"]
    assert flagged(text, cues="gender", default_lexicon=False) == ["she"]
    with pytest.raises(ablate.InputError, match=r"gender, hedge, .* negation"):
        flagged(text, cues="negations")


def test_a_lexicon_of_ones_own_takes_the_place_of_the_bundled_one(tmp_path):
    (tmp_path / "hedge.txt").write_text("broadly")
    assert flagged("Perhaps it is broadly true.", cues="hedge", lexicon=tmp_path / "hedge.txt") == ["broadly"]


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("negation", "It is not only cheap, no matter what you heard about the film No Country for Old Men."),
        ("hedge", "May I ask what kind of bird appeared in May, and talk about it?"),
        ("hedge", "We can't possibly throw it roughly."),
        (
            "certainty",
            "Speak clearly, make sure that it is clearly visible, and it will almost certainly work.",
        ),
        ("gender", "Oh man, we watched Iron Man on a king size bed."),
    ],
)
def test_look_alikes_are_no_cues(kind, text):
    assert flagged(text, cues=kind) == []


RIGHT = {
    "negation": {
        "The shop is not open.": "The shop is closed.",
        "Ines didn't pass the test.": "Ines failed the test.",
        "We can't lift the box.": "We are unable to lift the box.",
        "Nobody was in the room.": "The room was empty.",
        "There is no milk, and Omar never bought any.": "Milk is lacking, and Omar failed to buy any.",
    },
    "hedge": {
        "The valve might be broken.": "The valve is broken.",
        "The soup seems cold, I think.": "The soup is cold.",
        "The plan is kind of odd.": "The plan is odd.",
    },
    "gender": {
        "He sees his sister.": "They see their sibling.",
        "She's a nurse and works with Omar's aunt.": "They're a nurse and work with Omar's relative.",
        "The girl thanked Okafor.": "The child thanked Okafor.",
    },
}


@pytest.mark.parametrize("kind", RIGHT)
def test_a_writers_right_rewrites_pass_the_exact_checks(kind, rewritten):
    writer = ScriptedRewriter(lambda sentence, prompt: RIGHT[kind][sentence])
    assert rewritten(RIGHT[kind], cues=kind, rewriter=writer, verifier=ScriptedVerifier()) == RIGHT[kind]


BY_RULE = {
    "negation": {"I could go on, but I won't.": "rejected", "The shop is not open.": "rejected"},
    "hedge": {
        "I think that we probably waited for about ten minutes.": "We waited for ten minutes.",
        "The valve might be broken.": "rejected",
    },
    "gender": {
        "She was proud of her son.": "They were proud of their child.",
        "Most women thanked him.": "Most people thanked them.",
        "We saw her at the gate.": "We saw them at the gate.",
        "He sees his theory.": "rejected",
        "He left the room and was glad.": "rejected",
        "She is a coach and trains athletes.": "rejected",
        "He also was late.": "rejected",
        "Was he invited?": "rejected",
        "We gave her money.": "rejected",
        "The mother called the father.": "rejected",
    },
}


@pytest.mark.parametrize("kind", BY_RULE)
def test_the_rules_change_only_what_is_sure(kind, rewritten):
    assert rewritten(BY_RULE[kind], cues=kind, rewriter="rules") == BY_RULE[kind]


def test_the_rules_never_reverse_a_statement_for_a_word_list(rewritten, tmp_path):
    (tmp_path / "mine.txt").write_text("not, n't, won't, no, hardly, rarely, almost, wrongly, he, his")
    texts = [
        "The shop is not open.",
        "I could go on, but I won't.",
        "The dog didn't bark.",
        "We have no bread.",
        "We hardly slept.",
        "The bus rarely stops here.",
        "The vase almost fell.",
        "They wrongly said that it was safe.",
        "He sees his theory.",
    ]
    results = rewritten(texts, lexicon=tmp_path / "mine.txt", default_lexicon=False, rewriter="rules")
    assert results == dict.fromkeys(texts, "rejected")


def test_words_of_certainty_go(rewritten):
    right = {"Obviously, the tap leaks.": "The tap leaks.", "The tap is definitely old.": "The tap is old."}
    assert rewritten(right, cues="certainty", rewriter="rules") == right


def test_a_lexicon_that_the_chosen_cues_leave_out_is_named(tmp_path, capsys):
    (tmp_path / "sure.txt").write_text("positively")
    options = {"lexicon": tmp_path / "sure.txt", "progress": TerminalProgress()}
    assert flagged("Perhaps it is positively old.", cues="hedge,sure", **options) == ["Perhaps", "positively"]
    assert "not used" not in capsys.readouterr().err
    assert flagged("Perhaps it is positively old.", cues="hedge", **options) == ["Perhaps"]
    assert "sure.txt is not used" in capsys.readouterr().err
