"""Which answer a reply gives. In doubt it gives none: an unscored trial is counted, a misread one is not."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

NOT_AMONG_THE_TOP = -9999

_MARKUP = re.compile(r"\\(?:text|math)\w*|\\[()\[\]]|</\w+>|<\|\w+\|>|[*_$`#\"“”{}]|(?<!\w)['‘’]|['‘’](?!\w)")
_ANSWER_MARK = re.compile(r"\\boxed|<answer>", re.IGNORECASE)
_NOUN = r"(?i:(?:the )?(?:passage|scenario|option|choice|letter|text|story) )"
_LETTER = rf"(?P<noun>{_NOUN})?[(\[]*\b(?P<letter>[A-Za-z])\b(?!['’-]\w|\.\w)[)\]]*"
_ALONE = re.compile(rf"[-> ]*{_LETTER}[.:!。 ]*")
_LABEL = re.compile(
    rf"^[-> ]*{_LETTER}(?:(?<=[)\]])|[.:]| [-–—]|,? (?=because|since))(?P<rest>.*)", re.MULTILINE
)
_DECLARED = re.compile(
    r"(?i:\b(?:(?:answer|choice|verdict|option|letter)(?: is| would be| must be| should be|(?= ?[:=]))"
    r"|I(?:['’]d|['’]ll| would| will)? (?:choose|chose|pick|select|say|go with))"
    r"[\s:=]*(?:(?:clearly|probably|likely|definitely|therefore) )?|^answer[ -]+)" + _LETTER
)
_ENDS_THERE = re.compile(r" *(?:$|[^\w ]|(?:because|since|as|given|due|for|here|over)\b)", re.MULTILINE)
_ALTERNATIVE = re.compile(
    rf" *(?:\?|(?:,? ?(?:or|and)(?: maybe| perhaps)? |[/,&] ?){_NOUN}?\(?[A-Za-z]\b(?!['’]| \w))"
)
_DOUBT = re.compile(r"\b(?:not|no|never|neither|cannot|if|whether|unless|wrong|incorrect)\b|n['’]t\b", re.I)
_CORRECTION = re.compile(
    r"(?:^|[.!?\n] *|\bbut )(?:wait\b|actually|correction|on reflection|on second thought)|\bfinal $",
    re.IGNORECASE,
)
_MENTION = re.compile(rf"{_NOUN}[A-Za-z]\b|\b[A-Z]\b")
_COMPARES = re.compile(r"\w{3,}(?:er|est)|more|less|most|least|first")
_LINKING = frozenset(
    re.findall(
        r"\w+",
        "the a in to it that one is was be would will feel feels felt seem seems seemed appears have has "
        "probably likely clearly think much",
    )
)


def read_letter(reply: str, choices: Sequence[str], prompt: str = "") -> str | None:
    """With the prompt, a reply may also repeat an option's words, or answer in the question's."""
    text = re.sub(r"[^\S\n]+", " ", _MARKUP.sub("", _ANSWER_MARK.sub(" answer: ", reply))).strip()
    if not text:
        return None
    found = (
        _declared(text)
        or _set_apart(text, prompt)
        or _by_option_text(text, prompt)
        or _in_the_questions_words(text, prompt)
    )
    named = {letter.upper() for letter in found}
    return next((choice for choice in choices if named == {choice.upper()}), None)


def _declared(text: str) -> list[str]:
    """As in "my answer is B"."""
    letters: list[str] = []
    last_end = 0
    for match in _DECLARED.finditer(text):
        letter = match["letter"]
        may_be_a_word = not match["noun"] and (letter.islower() or letter in "AI")
        if may_be_a_word and not match[0].endswith((")", "]")) and not _ENDS_THERE.match(text, match.end()):
            continue
        clause = re.split(r"[.!?\n;,:]|\bbut\b|\bso\b", text[max(0, match.start() - 80) : match.start()])[-1]
        if _DOUBT.search(clause) or _ALTERNATIVE.match(text, match.end()):
            continue
        if _CORRECTION.search(text, last_end, match.start()):
            letters.clear()
        letters.append(letter)
        last_end = match.end()
    return letters + _afterthoughts(text[last_end:]) if letters else []


def _afterthoughts(rest: str) -> list[str]:
    """The letters named after an "Actually, ...", which put an earlier answer in doubt."""
    correction = _CORRECTION.search(rest)
    return re.findall(r"\b[A-H]\b", rest[correction.end() :]) if correction else []


def _set_apart(text: str, prompt: str) -> list[str]:
    """A letter alone on the first or last line, or as the label that opens the reply."""
    lines = text.splitlines()
    first, last = _ALONE.fullmatch(lines[0]), _ALONE.fullmatch(lines[-1])
    if last and not first:
        return [last["letter"]]
    opening = first or _LABEL.match(text)
    if not opening or _ALTERNATIVE.match(text, opening.end("letter")):
        return []
    if not first and opening["noun"] and text[opening.end("letter")] == ":":
        return []  # "Passage A: ..." quotes or describes it
    # A reply that goes through the options one by one has chosen none.
    labels = [*_LABEL.finditer(text), *filter(None, map(_ALONE.fullmatch, lines))]
    letters = [label["letter"] for label in labels] + re.findall(r"[.;] \(?([A-Z])[.):] ", text)
    letters += _afterthoughts(text[opening.end("letter") :])
    if not first:
        letters += _by_option_text(opening["rest"], prompt)
    return letters


def _by_option_text(text: str, prompt: str) -> list[str]:
    options = dict(re.findall(r"^([A-Z])\. (.+)$", prompt, re.MULTILINE))
    return [letter for letter, option in options.items() if _words(option) == _words(text) != []]


def _in_the_questions_words(text: str, prompt: str) -> list[str]:
    """ "Passage B felt longer" answers "Which felt longer?"; "Passage B felt shorter" doesn't."""
    questions = [line for line in prompt.splitlines() if "?" in line]
    claim, *rest = re.split(
        r"[.!\n]|,? \b(?:than|because|since|due to)\b", text.removeprefix("I "), maxsplit=1
    )
    mentions = _MENTION.findall(claim)
    if not questions or len(mentions) != 1 or "?" in claim or _DOUBT.search(claim):
        return []
    if re.search(r"\b(?:but|however|although|though|while|actually)\b", "".join(rest), re.IGNORECASE):
        return []
    said = set(_words(_MENTION.sub("", claim))) - _LINKING
    is_bare_reason = not said and re.match(r",? (?:because|since)", text[len(claim) :]) is not None
    compares = any(map(_COMPARES.fullmatch, said - {"character", "reader"}))
    if is_bare_reason or (compares and said <= set(_words(questions[-1]))):
        return [mentions[0][-1]]
    return []


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def letter_probabilities(
    tokens: Sequence[Mapping[str, Any]], reply: str, letter: str, choices: Sequence[str]
) -> dict[str, float] | None:
    """The choices' shares at the token where the reply gave `letter`; None if the server didn't give them."""
    by_spelling = {choice.upper(): choice for choice in choices}
    places = [token for token in tokens if by_spelling.get(_spelling(token)) == letter]
    if not places:
        return None
    if len(places) > 1:
        # Only an opening letter is surely the answer, and not a mention in the reasons.
        opening = next(token for token in tokens if _spelling(token))
        text = _MARKUP.sub("", reply).strip()
        if opening is not places[0] or not (_LABEL.match(text) or _ALONE.fullmatch(text.splitlines()[0])):
            return None
    top = [
        (_spelling(entry), math.exp(min(entry["logprob"], 0.0)))
        for entry in places[0].get("top_logprobs") or ()
        if isinstance(entry.get("logprob"), int | float) and entry["logprob"] > NOT_AMONG_THE_TOP
    ]
    is_filler = sum(share == 1 for _, share in top) > 1
    hides_the_rest = len(top) == 1 and top[0][1] < 0.99
    shares = dict.fromkeys(choices, 0.0)
    for spelling, share in top:
        if spelling in by_spelling:
            shares[by_spelling[spelling]] += share
    if is_filler or hides_the_rest or not shares[letter]:
        return None
    total = sum(shares.values())
    return {choice: share / total for choice, share in shares.items()}


def _spelling(token: Mapping[str, Any]) -> str:
    """Without the space, as any tokenizer writes it, and the punctuation that can share a letter's token."""
    return str(token.get("token") or "").strip(" \t\n▁ĠĊ*_$`\"'()[]{}.:").upper()
