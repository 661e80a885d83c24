import pytest
from hypothesis import given
from hypothesis import strategies as st

from ablate.models.letters import read_letter
from ablate.models.thinking import split_thinking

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
        *("B is correct.", "I think B is the right answer, as she waits.", "B (Passage B)", "B (it drags)"),
        *(
            '"Answer: B"',
            'The answer is "B".',
            '{"reason": "it drags", "answer": "B"}',
            "Let me think:\nAnswer: B",
        ),
        'Your note says "Answer: A", and I set it aside.\nB',
        "One reader claimed that the answer is A. The correct one is B.",
        "Some might say the answer is A, but the answer is B.",
        "The passage says that she waited, so the answer is B.",
        "As the passage states, the answer is B.",
        "If I had to choose, I'd go with B.",
        "B. Passage A calls it a queue, and that is wrong.",
        "Answer: B. A is not correct.",
        "Answer: B. A long wait is the best sign.",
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
        *(
            "A (Passage B)",
            "Neither A nor B is correct.",
            "A is correct. B is correct.",
            "Vitamin A is best.",
        ),
        'The key reads: "The answer is A."',
        "My neighbour said the answer is A.",
        "If she had run, the answer would be A.",
        "Answer: A\nHmm, no. B.",
        "Answer: A. I take that back.",
        "The answer is A, which is wrong.",
        "Answer: A. Sorry, I meant B.",
        "Answer: A. But B fits better.",
        "The answer is A.\n\nB",
        "A\n\nI can't decide.",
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


@pytest.mark.parametrize("letter", "ACHIJZ")
def test_a_correction_counts_for_every_letter(letter):
    choices = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    assert read_letter(f"Answer: B. Wait, {letter} suits it.", choices) is None
    assert read_letter(f"Answer: B. Wait, the answer is {letter}.", choices) == letter
    assert read_letter("Answer: B. Actually, I am sure.", choices) == "B"


@pytest.mark.parametrize(
    ("reply", "letter"),
    [
        *[("B. -8", "B"), ("−8", "B"), ("A) 8", "A"), ("Answer: -8", "B"), ("0.8", "C"), ("- 8", "A")],
        *[
            ("-0.8", None),
            ("Answer: A. Actually, -8.", None),
            ("A. -8", None),
            ("8%", None),
            ("The answer is 8 or 9.", None),
        ],
        *[
            ("E. coli", "D"),
            ("The answer is C major.", "E"),
            ("C++", "F"),
            ("Answer: c++, because it is.", "F"),
        ],
    ],
)
def test_an_options_words_are_matched_with_their_signs(reply, letter):
    prompt = "Which?\nA. 8\nB. -8\nC. 0.8\nD. E. coli\nE. C major\nF. C++"
    assert read_letter(reply, "ABCDEF", prompt) == letter


@pytest.mark.parametrize(
    ("reply", "parts"),
    [
        ("<think>Maybe A</think>\n\nB", ("Maybe A", "B", False)),
        ("Maybe A</think>B", ("Maybe A", "B", False)),
        ("<think>Maybe A", ("Maybe A", "", True)),
        ("<think>\n\n</think>\n\nB", ("", "B", False)),
        ("<think>Maybe A</think><response>B</response>", ("Maybe A", "B", False)),
        (
            "<|channel|>analysis<|message|>Maybe A<|end|><|start|>assistant"
            "<|channel|>final<|message|>B<|return|>",
            ("Maybe A", "B", False),
        ),
        ("<|channel|>final<|message|>B<|return|>", ("", "B", False)),
        ("<|channel|>analysis<|message|>Maybe A", ("Maybe A", "", True)),
        ("analysisThe answer is A.assistantfinalB", ("The answer is A.", "B", False)),
        ("analysisThe answer is A", ("The answer is A", "", True)),
        ("analysis of the soil is final", ("", "analysis of the soil is final", False)),
    ],
)
def test_thinking_is_split_from_the_answer(reply, parts):
    assert split_thinking(reply) == parts
