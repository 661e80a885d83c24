import pytest

from ablate.text.inflect import VERB_TAGS, compare, inflect, lemmas, takes_an


@pytest.mark.parametrize(
    "forms",
    [
        "hurry hurries hurrying hurried hurried",
        "stop stops stopping stopped stopped",
        "visit visits visiting visited visited",
        "admit admits admitting admitted admitted",
        "scare scares scaring scared scared",
        "see sees seeing saw seen",
        "go goes going went gone",
        "tie ties tying tied tied",
        "use uses using used used",
        "panic panics panicking panicked panicked",
        "wait waits waiting waited waited",
        "control controls controlling controlled controlled",
        "run runs running ran run",
        "glorpify glorpifies glorpifying glorpified glorpified",
    ],
)
def test_verbs(forms):
    assert [inflect(forms.split()[0], tag) for tag in VERB_TAGS] == forms.split()


def test_a_phrase_changes_in_its_head():
    assert (inflect("slow down", "VBD"), inflect("bad crash", "NNS")) == ("slowed down", "bad crashes")


def test_degrees():
    adjectives = ["bad", "big", "large", "happy", "important", "tired", "scared"]
    assert [compare(adjective, "more") for adjective in adjectives] == [
        *("worse", "bigger", "larger", "happier"),
        *("more important", "more tired", "more scared"),
    ]
    assert compare("loud", "most") == "loudest"


def test_the_article_follows_the_sound():
    assert all(
        map(takes_an, ["hour", "owl", "MRI scan", "uninvited guest", "unidentified man", "18th", "umbrella"])
    )
    assert not any(
        map(takes_an, ["uniform", "one-way street", "useful tool", "unanimous vote", "ewe", "Man", "180"])
    )


def test_irregular_plurals():
    assert [inflect(noun, "NNS") for noun in ("knife", "crisis", "person")] == ["knives", "crises", "people"]


def test_forms_of_one_word_share_a_lemma():
    assert lemmas("dug") & lemmas("Digging") == {"dig"}
    assert (lemmas("saw"), lemmas("were"), lemmas("glorp")) == ({"see", "saw"}, {"be"}, {"glorp"})
