"""One way of reading for all of a judge's answers."""

from collections.abc import Sequence
from dataclasses import replace

from ablate.models.hosted.letters import read_letter
from ablate.models.protocols import Answer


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
