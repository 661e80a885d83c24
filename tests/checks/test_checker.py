import pytest
from hypothesis import given
from hypothesis import strategies as st

from ablate.checks.checker import Checker
from ablate.checks.profile import load_profile
from ablate.checks.result import Candidate
from ablate.cues.finder import CueFinder
from ablate.cues.lexicon import load_lexicon
from ablate.errors import InputError
from ablate.models.protocols import Answer

FILLER = " ".join(f"Crate {number} holds pears." for number in range(200))


def failures(checker, original, rewrite, protected=()):
    [results] = checker.check([Candidate(original, rewrite, protected)])
    return {result.name: result for result in results if not result.passed}


@pytest.mark.parametrize("rewrite", ["", "  \n", "."])
def test_an_empty_rewrite_is_rejected(checker, rewrite):
    assert failures(checker, "Finally!", rewrite)["passage"].reason == "the rewrite is empty"


def test_a_plain_deletion_is_read_by_a_model(checker, models):
    assert not failures(checker, "Ada quickly opened an enormous box.", "Ada opened a large box.")
    assert models.classified == [("Ada quickly opened an enormous box.", "Ada opened a large box.")]


def test_stopping_early_spares_the_dearer_checks(checker, models):
    candidate = Candidate("Ada often knits very long scarves.", "Ada knits very long sweaters.")
    [results] = checker.check([candidate], searching=True)
    assert [result.name for result in results if not result.passed] == ["cues"]
    assert models.classified == []
    assert "panel" in failures(checker, candidate.original, candidate.rewrite)


def test_a_long_text_is_checked_to_its_end_and_only_where_it_changed(checker, models):
    original, rewrite = "Ada often knits scarves.", "Ada knits sweaters."
    assert "panel" in failures(checker, original, rewrite)
    alone = list(models.classified)
    models.classified.clear()
    assert "panel" in failures(checker, f"{FILLER} {original}", f"{FILLER} {rewrite}")
    assert models.classified == alone


def test_a_piece_too_long_for_the_model_is_not_a_pass(checker):
    goods = ", ".join(["pears and figs"] * 40)
    result = failures(checker, f"Ada never sold {goods}.", f"Ada did not sell {goods}.")["panel"]
    assert result.value is None
    assert "too long" in result.reason


def test_a_classifier_without_an_entailment_label_is_refused(checker, models):
    models.classify = lambda requests: (
        (i, Answer(probabilities={"positive": 1})) for i in range(len(requests))
    )
    with pytest.raises(InputError, match="no label 'entailment'"):
        failures(checker, "Ada never wrote.", "Ada did not write.")


def test_protected_phrases_are_no_cues_and_must_stay(finder, pool, checker):
    original = "The race starts before the very wet storm."
    assert not failures(checker, original, "The race starts before the wet storm.", ("starts before",))
    guarding = CueFinder(finder.lexicon, finder.parser, protect=["starts before"])
    found = failures(
        Checker(checker.profile, guarding, pool), original, "The race begins before the wet storm."
    )
    assert "starts before" in found["protected"].reason


def test_cues_of_other_categories_must_stay(finder, pool):
    checker = Checker(load_profile("default"), finder.only(["temporal"]), pool)
    original = "Ada was terrified yesterday."
    assert not failures(checker, original, "Ada was terrified.")
    assert "'terrified' is gone" in failures(checker, original, "Ada was afraid.")["cues_kept"].reason


def test_a_spared_cue_that_lost_its_grader_has_not_come_in(finder, pool):
    checker = Checker(load_profile("default"), finder.only(["intensity"]), pool)
    original = "Ada liked it from the very beginning."
    assert "cues_kept" not in failures(checker, original, "Ada liked it from the beginning.")
    assert "cues_kept" in failures(checker, original, "Ada liked it from the beginning, yesterday.")


def test_a_users_lexicon_decides_what_may_go(parser, pool, models, tmp_path):
    (tmp_path / "hedges.txt").write_text("perhaps\n")
    finder = CueFinder(load_lexicon([str(tmp_path / "hedges.txt")]), parser)
    checker = Checker(load_profile("default"), finder, pool)
    assert not failures(checker, "Ada perhaps left yesterday.", "Ada left yesterday.")
    assert "panel" in failures(checker, "Ada perhaps left with sweaters.", "Ada left.")
    assert models.classified[0] == ("Ada left yesterday.",) * 2  # a hedge's removal is not entailed


@pytest.mark.parametrize(
    ("rewrite", "failing"),
    [
        ("Ada often naps on the couch.", None),
        ("Ada often naps on the sofa!", "reworded"),
        ("Ada naps on the couch.", "cues_kept"),
        ("Ada often naps on the couch again.", "cues_kept"),
        ("Ada often naps on sweaters.", "panel"),
    ],
)
def test_a_placebo_keeps_cues_and_meaning_but_changes_words(finder, pool, rewrite, failing):
    found = failures(Checker(load_profile("placebo"), finder, pool), "Ada often naps on the sofa.", rewrite)
    assert failing in found if failing else not found


WORDS = (
    'Ada she not never too so that after before then only almost took was ran an hour to and , . " <br /> ('
)
texts = st.lists(st.sampled_from([*WORDS.split(), "\n\n", "é"]), max_size=10).map(" ".join)


def test_any_text_gets_a_verdict_with_reasons(checker):
    @given(texts, texts)
    def check(original, rewrite):
        candidate = Candidate(original, rewrite)
        results = [
            *checker.check([candidate])[0],
            *checker.check_pairs([(candidate, Candidate(rewrite, original))]),
        ]
        assert all(result.reason for result in results)

    check()


def test_a_search_asks_more_of_a_sentence_that_needed_rewording(checker):
    candidates = [
        Candidate("Ada soon left.", "Ada left."),
        Candidate("Ada left after Bo paid.", "Bo paid and Ada left."),
    ]
    (easy, hard), (easy_try, hard_try) = (
        [
            next(r.value for r in results if r.name == "panel")
            for results in checker.check(candidates, searching=mode)
        ]
        for mode in (False, True)
    )
    assert (easy_try, hard_try < hard) == (easy, True)
