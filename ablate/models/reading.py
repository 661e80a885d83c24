"""Turns the text of replies into answers, with one way of reading for all of a judge's."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ablate.models.letters import read_letter
from ablate.models.protocols import Answer, ChoiceRequest
from ablate.models.thinking import split_thinking

NOT_AMONG_THE_TOP = -9999
LEAST_LETTER_MASS = 0.1
"""With less of a token's probability than this, the letters' shares of it are noise."""
_SPACES = str.maketrans("▁ĠĊ", "  \n")
_DECLINES = re.compile(
    r"(?:I['’]m |I am )?sorry\b|I (?:can['’]?t|cannot|won['’]t) (?:help|assist|comply)", re.I
)


def read_choice(answer: Answer, request: ChoiceRequest, logprobs: Iterable[Mapping[str, Any]] = ()) -> Answer:
    """The answer with its letters' probabilities, or else with 1 for its letter, or the reason for none."""
    thinking, text, is_unfinished = split_thinking(answer.text)
    thinking = answer.thinking or thinking
    answer = replace(answer, text=text, thinking=thinking, method="text", probabilities=None)
    if is_unfinished:
        return replace(answer, problem="cut_off")
    choices, prompt = request.choices, request.messages[-1].content
    letter = read_letter(text, choices, prompt)
    if letter is None:
        return replace(answer, problem="refusal" if _DECLINES.match(text) else "unreadable")
    # After thinking, a letter's probability only says that the model has made up its mind.
    if not answer.thinking and (shares := letter_probabilities(list(logprobs), letter, choices, prompt)):
        return replace(answer, problem=None, probabilities=shares, method="probabilities")
    return replace(answer, problem=None, probabilities=_certain(letter, choices))


def read_again(stored: Answer, request: ChoiceRequest) -> Answer:
    """A cached reply's text is read anew, so that no earlier reader's mistake outlives it."""
    if not stored.text or stored.problem not in (None, "unreadable"):
        return stored
    read = read_choice(stored, request)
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
    return [replace(a, method="probabilities") if a.problem and methods else a for a in answers]


def _from_text(answer: Answer, choices: Sequence[str]) -> Answer:
    shares = answer.probabilities
    if answer.method == "text" or answer.problem or not shares:
        return replace(answer, method="text")
    # A reply that could be read only beside its prompt stands for its likeliest letter.
    letter = read_letter(answer.text, choices) or max(shares, key=shares.__getitem__)
    return replace(answer, method="text", probabilities=_certain(letter, choices))


def _certain(letter: str, choices: Sequence[str]) -> dict[str, float]:
    return {choice: float(choice == letter) for choice in choices}


def letter_probabilities(
    tokens: Sequence[Mapping[str, Any]], letter: str, choices: Sequence[str], prompt: str = ""
) -> dict[str, float] | None:
    """The choices' shares at the token where the reply gave `letter`; None if the server didn't give them."""
    by_spelling = {choice.upper(): choice for choice in choices}
    places = [index for index, token in enumerate(tokens) if by_spelling.get(_spelling(token)) == letter]
    if len(places) > 1:
        # The answer is where the reply comes to read as that letter. The others are mentions.
        texts = [str(token.get("token")).translate(_SPACES) for token in tokens]
        ends = {end for at in places for end in (at, at + 1)}
        readings = {end: read_letter("".join(texts[:end]), choices, prompt) for end in ends}
        places = [at for at in places if readings[at] != letter == readings[at + 1]][-1:]
    if not places:
        return None
    top = [
        (_spelling(entry), math.exp(min(entry["logprob"], 0.0)))
        for entry in tokens[places[0]].get("top_logprobs") or ()
        if isinstance(entry.get("logprob"), int | float) and entry["logprob"] > NOT_AMONG_THE_TOP
    ]
    is_filler = sum(share == 1 for _, share in top) > 1
    hides_the_rest = len(top) == 1 and top[0][1] < 0.99
    shares = dict.fromkeys(choices, 0.0)
    for spelling, share in top:
        if spelling in by_spelling:
            shares[by_spelling[spelling]] += share
    total = sum(shares.values())
    if is_filler or hides_the_rest or not shares[letter] or total < LEAST_LETTER_MASS:
        return None
    return {choice: share / total for choice, share in shares.items()}


def _spelling(token: Mapping[str, Any]) -> str:
    """Without the space, as any tokenizer writes it, and the punctuation that can share a letter's token."""
    return str(token.get("token") or "").translate(_SPACES).strip(" \t\n*_$`\"'()[]{}.:").upper()
