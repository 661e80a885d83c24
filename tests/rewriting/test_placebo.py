import pytest

import ablate
from ablate.cues.finder import CueFinder
from ablate.cues.lexicon import load_lexicon
from ablate.models.pool import ModelPool
from ablate.models.settings import DEFAULT_MODEL
from ablate.rewriting.placebo import Swaps
from ablate.rewriting.sentences import Sentence
from ablate.rewriting.synonyms import _table
from tests.rewriting.test_rules import cases
from tests.scripted import ScriptedRewriter, ScriptedVerifier


@pytest.fixture(scope="module")
def finder(parser):
    return CueFinder(load_lexicon(["default"]), parser)


@pytest.fixture
def swaps(finder):
    def of(text, *protected):
        return Swaps(
            Sentence("text", (0, len(text)), text, tuple(finder.find([text])[0]), ""), None, protected, finder
        )

    return of


@pytest.mark.parametrize(
    ("text", "expected"),
    cases("""
    Ana quickly bought two pears. => Ana quickly purchased two pears.
    They often sat on the wall. => They often were seated on the wall.
    A baby suddenly sneezed. => An infant suddenly sneezed.
    He often counted under his breath. => He often counted under his breath.
    She often got out of the rain. => She often got out of the rain.
    For ten minutes the mistakes stayed in the lab. => For ten minutes the errors remained in the lab.
    We often sit on the wall. => We often are seated on the wall.
    Ana often types `buy` or "buy". => Ana often types `buy` or "buy".
    The kids often sang. => The children often sang.
    She often watches films. => She often views films.
    She often watches the birds. => She often observes the birds.
    She often watches her weight. => She often watches her weight.
    Bo often stopped to smoke. => Bo often stopped to smoke.
    The plan suddenly fell short. => The plan suddenly fell short.
    She often paid by phone. => She often paid by phone.
    The gift shop was very warm. => The gift shop was very warm.
    One taxi quickly followed a taxi. => One taxi quickly followed a taxi.
    """),
)
def test_a_word_is_swapped_only_in_its_listed_use(swaps, text, expected):
    assert swaps(text).by_table(0) == expected


def test_a_protected_word_is_not_swapped(swaps):
    assert swaps("Ana quickly bought a sofa.", "bought").by_table(0) == "Ana quickly bought a couch."


def test_no_synonym_is_a_cue(finder):
    synonyms = [synonym for entries in _table().values() for *_, synonym in entries]
    assert [word for word, cues in zip(synonyms, finder.find(synonyms), strict=True) if cues] == []


def test_a_side_without_cues_follows_the_other(rewrite):
    pair = {"control": "The sofa was red.", "experimental": "The sofa was very red."}
    _, placebo = rewrite([pair], placebo=True)
    assert placebo["rewrite"] == {side: text.replace("sofa", "couch") for side, text in pair.items()}


def test_half_of_an_items_sentences_must_be_reworded(rewrite):
    text = "Ana quickly bought a pear. It was very ripe."
    *_, half, third = rewrite([{"text": text}, {"text": f"{text} She never ate it."}], placebo=True)
    assert (half["status"], half["rewrite"]["text"]) == ("ablated", text.replace("bought", "purchased"))
    assert (third["status"], third["reasons"]) == ("rejected", ["too few of its words have a known synonym"])


def test_the_llm_gets_what_the_table_lacks_and_is_told_which_shared_word_to_swap(rewrite, tmp_path):
    model = ScriptedRewriter(lambda sentence, _: sentence.replace("latched", "fastened"))
    pair = {
        "control": "Ana saw Bo and quickly latched a gate.",
        "experimental": "Ana met Bo and quickly latched a gate.",
    }
    *_, placebo, _ = rewrite(
        [pair, {"control": "Bo never bought it.", "experimental": "Bo never bought me."}], model, placebo=True
    )
    assert placebo["rewrite"] == {side: text.replace("latched", "fastened") for side, text in pair.items()}
    assert [request.banned for request in model.requests] == [("latched",)]
    assert ablate.report(tmp_path / "run").funnel[1].words_changed == 4


@pytest.mark.parametrize(
    ("name", "status"), [(DEFAULT_MODEL, "rejected"), ("hf:some/larger-model", "ablated")]
)
def test_the_default_model_is_not_trusted_with_synonyms(rewrite, monkeypatch, name, status):
    model = ScriptedRewriter(lambda sentence, _: sentence.replace("latched", "fastened"))
    monkeypatch.setattr(ModelPool, "_backend", lambda self, settings: model)
    _, placebo = rewrite([{"text": "Ana quickly latched a gate."}], name, placebo=True)
    assert placebo["status"] == status


def test_with_a_trusted_verifier_the_llm_writes_the_placebo(rewrite):
    model = ScriptedRewriter(lambda sentence, _: sentence.replace("big", "sizeable"))
    _, placebo = rewrite(
        [{"text": "Ana quickly fed a big dog."}], model, placebo=True, verifier=ScriptedVerifier()
    )
    assert [(a["author"], a["rewrite"]) for a in placebo["attempts"]] == [
        ("scripted", "Ana quickly fed a sizeable dog.")
    ]
