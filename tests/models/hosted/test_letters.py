import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ablate.models.hosted.letters import letter_probabilities, read_letter

PROMPT = """Passage A: Is it a queue? It is.

Passage B: She waited.

In which passage does the time feel longer to the character?
A. Passage A
B. Passage B
C. They are the same
D. Cannot tell
Answer with the letter only."""


@pytest.mark.parametrize(
    "reply",
    [
        *("B", " b\n", "B.", "(b)", "$B$", "[B]", "**B**", "`B`", "'B'", "B)", "Passage B", "Option (B)."),
        *("Answer: **B**", "**Answer:** B", "answer: b", "ANSWER:\nB", "Answer B", "The answer is (b)."),
        *(r"$\boxed{\text{B}}$", r"So we get \boxed{B}.", '{"answer": "B"}', "<answer>B</answer>"),
        *("B. Passage B", "B) because A is brief", "B - it drags", "B, because the wait drags."),
        "Scenario A has a queue, but my answer is B",
        "A tough call, but I'd go with B.",
        "A is tempting. The correct option is B since it drags.",
        "B\n\nPassage A is over in a moment.",
        "Passage A has a queue.\nPassage B has a wait.\n\n**B**",
        "Passage A: a queue.\nPassage B: a wait.\nAnswer: Passage B",
        "The answer is A. Wait, no: the answer is B.",
        "I don't think the answer is A. My choice is B.",
        "Answer: B. The wait drags, unlike in A.",
        "My first answer is A, but my final answer is B.",
        "Passage B feels longer than Passage A.",
        "The time feels longer in Passage B because she waits.",
        "I think Passage B felt longer.",
        "Passage B, because she waits.",
    ],
)
def test_reads_the_letter(reply):
    assert read_letter(reply, "AB", PROMPT) == "B"


@pytest.mark.parametrize(
    "reply",
    [
        *("", " \n", "A tough call.", "Both are about equal", "A or B", "A/B", "A, B", "A and B", "C", "AB"),
        *(
            "Answer: A tough call.",
            "The answer is a matter of taste.",
            "Answer: A or B",
            "Not A",
            "A?",
            "A.M.",
        ),
        *("A. Passage A\nB. Passage B", "A) a queue. B) a wait.", "A\nB", "A. Passage B", "Neither A nor B."),
        "Passage A has a queue.",
        "Passage A: Is it a queue? It is.",
        "Passage A feels shorter.",
        "Passage A feels less long to the character.",
        "Passage A does not feel longer.",
        "Passage A feels longer. However, so does the other.",
        "Passage A is longer in words.",
        "The answer is not A.",
        "I can't say whether the answer is A.",
        "One answer is A. Another answer is B.",
        "A. Wait, it is B.",
        "The answer is A. Actually, B.",
        "Option A is a queue.",
        "A-list actors wait less.",
    ],
)
def test_reads_nothing_into_an_open_reply(reply):
    assert read_letter(reply, "AB", PROMPT) is None


def test_an_options_own_words_choose_it():
    assert read_letter("They are the same.", "ABCD", PROMPT) == "C"
    assert read_letter("D. Cannot tell", "ABCD", PROMPT) == "D"
    assert read_letter("Both are about equal", "ABCD", PROMPT) is None
    assert read_letter("Positive", "AB", "Which?\nA. negative\nB. positive") == "B"
    assert read_letter("not positive", "AB", "Which?\nA. negative\nB. positive") is None


@given(st.text(alphabet="ABab .:()*\n\r\u2028?", max_size=12))
def test_any_reply_gives_a_choice_or_none(reply):
    assert read_letter(reply, "AB", PROMPT) in ("A", "B", None)


def token(text, **top):
    alternatives = [{"token": name.replace("_", " "), "logprob": math.log(p)} for name, p in top.items()]
    return {"token": text, "top_logprobs": alternatives}


def test_spellings_of_a_letter_add_up_and_other_tokens_drop_out():
    tokens = [token("A", A=0.4, _A=0.2, B=0.2, The=0.2)]
    assert letter_probabilities(tokens, "A", "A", "AB") == pytest.approx({"A": 0.75, "B": 0.25})


def test_probabilities_come_from_the_letters_own_place():
    tokens = [token("Answer", Answer=0.5, A=0.5), token(":"), token(" B", _B=0.9, _A=0.1)]
    assert letter_probabilities(tokens, "Answer: B", "B", "AB") == pytest.approx({"A": 0.1, "B": 0.9})


def test_a_mention_in_the_reasons_is_not_the_answers_place():
    tokens = [token("A", A=0.6, B=0.4), token(" tough call. Answer:"), token(" A", A=0.9, B=0.1)]
    assert letter_probabilities(tokens, "A tough call. Answer: A", "A", "AB") is None


@pytest.mark.parametrize("top", [{}, {"The": 0.6, "I": 0.3}, {"A": 0.6}, {"A": 1, "B": 1}])
def test_logprobs_that_say_nothing_are_not_used(top):
    assert letter_probabilities([token("A", **top)], "A", "A", "AB") is None


def test_the_mark_for_unlisted_tokens_is_no_probability():
    unlisted = {"token": "A", "top_logprobs": [{"token": name, "logprob": -9999} for name in "AB"]}
    assert letter_probabilities([unlisted], "A", "A", "AB") is None
