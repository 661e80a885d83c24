"""Turns the text of replies into answers, with one way of reading for all of a judge's."""

import re
from collections.abc import Sequence
from dataclasses import replace

from ablate.models.letters import read_letter
from ablate.models.protocols import Answer, ChoiceRequest
from ablate.models.thinking import split_thinking

_DECLINES = re.compile(
    r"(?:I['’]m |I am )?sorry\b|I (?:can['’]?t|cannot|won['’]t) (?:help|assist|comply)", re.I
)


def read_text(answer: Answer, request: ChoiceRequest) -> Answer:
    """The answer with all the probability on the letter that its text gives, or with the reason for none."""
    thinking, text, is_unfinished = split_thinking(answer.text)
    answer = replace(
        answer, text=text, thinking=answer.thinking or thinking, method="text", probabilities=None
    )
    if is_unfinished:
        return replace(answer, problem="cut_off")
    letter = read_letter(text, request.choices, request.messages[-1].content)
    if letter is None:
        return replace(answer, problem="refusal" if _DECLINES.match(text) else "unreadable")
    return replace(answer, problem=None, probabilities={c: float(c == letter) for c in request.choices})


def read_again(stored: Answer, request: ChoiceRequest) -> Answer:
    """A cached reply's text is read anew, so that no earlier reader's mistake outlives it."""
    if not stored.text or stored.problem not in (None, "unreadable"):
        return stored
    read = read_text(stored, request)
    if stored.method == "text" or not stored.probabilities or not read.probabilities or read.thinking:
        return read
    # The probabilities are those at the letter that was read then, which may have been a quoted one.
    top = max(stored.probabilities, key=stored.probabilities.__getitem__)
    is_misplaced = not read.probabilities[top] and re.search(rf"\b{re.escape(top)}\b", stored.text)
    return read if is_misplaced else stored


def one_method(answers: Sequence[Answer], choices: Sequence[Sequence[str]]) -> list[Answer]:
    """Probabilities if every usable answer has them, and otherwise the text of each.

    Letters are more extreme than probabilities, so a mix that differed between arms would pass for a change.
    Unscored answers take the judge's method too.
    """
    methods = {answer.method for answer in answers if answer.problem is None}
    if "text" in methods:
        return [_from_text(answer, letters) for answer, letters in zip(answers, choices, strict=True)]
    if not methods:
        return list(answers)
    return [replace(answer, method="probabilities") if answer.problem else answer for answer in answers]


def _from_text(answer: Answer, choices: Sequence[str]) -> Answer:
    if answer.method == "text":
        return answer
    shares = answer.probabilities
    if answer.problem or not shares:
        return replace(answer, method="text")
    # A reply that could be read only beside its prompt stands for its likeliest letter.
    letter = read_letter(answer.text, choices) or max(shares, key=shares.__getitem__)
    return replace(
        answer, method="text", probabilities={choice: float(choice == letter) for choice in choices}
    )
