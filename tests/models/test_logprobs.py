import math

import pytest

from ablate.models.reading import letter_probabilities


def token(text, **top):
    alternatives = [{"token": name.replace("_", " "), "logprob": math.log(p)} for name, p in top.items()]
    return {"token": text, "top_logprobs": alternatives}


def test_spellings_of_a_letter_add_up_and_other_tokens_drop_out():
    tokens = [token("A", A=0.4, _A=0.2, B=0.2, The=0.2)]
    assert letter_probabilities(tokens, "A", "AB") == pytest.approx({"A": 0.75, "B": 0.25})


def test_probabilities_come_from_the_letters_own_place():
    tokens = [token("Answer", Answer=0.5, A=0.5), token(":"), token(" B", _B=0.9, _A=0.1)]
    assert letter_probabilities(tokens, "B", "AB") == pytest.approx({"A": 0.1, "B": 0.9})


def test_a_mention_in_the_reasons_is_not_the_answers_place():
    tokens = [token("A", A=0.6, B=0.4), token(" tough call. Answer:"), token(" A", A=0.9, B=0.1)]
    assert letter_probabilities(tokens, "A", "AB") == pytest.approx({"A": 0.9, "B": 0.1})


@pytest.mark.parametrize("top", [{}, {"The": 0.6, "I": 0.3}, {"A": 0.6}, {"A": 1, "B": 1}])
def test_logprobs_that_say_nothing_are_not_used(top):
    assert letter_probabilities([token("A", **top)], "A", "AB") is None


def test_the_mark_for_unlisted_tokens_is_no_probability():
    unlisted = {"token": "A", "top_logprobs": [{"token": name, "logprob": -9999} for name in "AB"]}
    assert letter_probabilities([unlisted], "A", "AB") is None


def test_letters_that_hold_next_to_none_of_the_probability_are_not_used():
    assert letter_probabilities([token("A", The=0.9, A=0.002, B=0.001)], "A", "AB") is None


def test_an_opening_letter_is_the_answers_place_though_the_reasons_repeat_it():
    tokens = [token("A", A=0.6, B=0.4), token("."), token(" Passage"), token(" A", A=1)]
    assert letter_probabilities(tokens, "A", "AB") == pytest.approx({"A": 0.6, "B": 0.4})
