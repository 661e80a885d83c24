"""Reads english.toml, which describes the places where a cue can go, must stay or can be reworded."""

import re
from collections.abc import Container, Sequence
from functools import cache, cached_property
from pathlib import Path

lazy from spacy.tokens import Span, Token

from ablate.cues.lexicon import NamedSets
from ablate.cues.pattern import Choices, Pattern, Word, parse_choices, parse_pattern
from ablate.schema import Settings, read_toml

_REACH = 20  # tokens on each side of a cue
_EDGE = Word("", ("EDGE",))


class Context(Settings):
    """Conditions on a cue and its surroundings, all of which must hold. english.toml explains each."""

    at: str = "[cue]"
    cue: re.Pattern[str] | None = None
    unless: re.Pattern[str] | None = None
    of: str | None = None
    not_of: str | None = None
    negated: bool | None = None
    alone: bool | None = None
    whole: bool | None = None
    write: str = ""


class _English(NamedSets):
    agreement: dict[str, dict[str, dict[str, str]]]
    can_go: tuple[Context, ...]
    leaves_a_gap: tuple[Context, ...]
    in_doubt: tuple[Context, ...]
    plain_form_in_doubt: tuple[Context, ...]
    inside_a_word: tuple[Context, ...]
    used_as_verb: tuple[Context, ...]
    rewordings: tuple[Context, ...]
    guessed_rewordings: tuple[Context, ...]


@cache
def english() -> _English:
    path = Path(__file__).with_suffix(".toml")
    return _English.parse(read_toml(path), str(path))


def is_in(token: Token, choices: str) -> bool:
    """`choices` are written as one slot of a pattern, such as "@negation" or "VERB|AUX"."""
    return _choices(choices).accepts(_word(token))


class Place:
    """A cue in its parse. `in_cue` has the index of every token that belongs to a cue."""

    def __init__(self, span: Span, in_cue: Container[int] = ()) -> None:
        self.span = span
        self.in_cue = in_cue

    def is_any(self, contexts: Sequence[Context]) -> bool:
        return any(map(self._fit, contexts))

    def match(self, context: Context) -> Span | None:
        """The cue with the words that the context's pattern takes in, if the context fits."""
        if not (found := self._fit(context)):
            return None
        (before, after), (left, right) = self._neighbours, found
        start = before[-left].i if left else self.span.start
        return self.span.doc[start : after[right - 1].i + 1 if right else self.span.end]

    def _fit(self, context: Context) -> tuple[int, int] | None:
        """How many words the pattern takes in on each side."""
        key = len(self._neighbours[0]) + 1
        cue, head = self._words[key], self.span.root.head
        pattern, main_word = _pattern(context.at)
        fits = (
            (context.cue is None or context.cue.fullmatch(cue.text))
            and (context.unless is None or not context.unless.fullmatch(cue.text))
            and (main_word is None or main_word.accepts(cue))
            and (context.of is None or is_in(head, context.of))
            and (context.not_of is None or not is_in(head, context.not_of))
            and (context.negated is None or context.negated == self._is_negated)
            and (context.alone is None or context.alone == self._is_alone)
            and (context.whole is None or context.whole == self._is_whole)
        )
        found = pattern.match(self._words, key) if fits else None
        return found and (key - found[0], found[1] - key)

    @cached_property
    def _neighbours(self) -> tuple[list[Token], list[Token]]:
        """The tokens before and after the cue in its sentence, without white space."""
        span, doc = self.span, self.span.doc
        first, last = max(span.start - _REACH, 0), min(span.end + _REACH, len(doc))
        first = max((i for i in range(first, span.start + 1) if doc[i].is_sent_start), default=first)
        last = next((i for i in range(span.end, last) if doc[i].is_sent_start), last)
        before, after = doc[first : span.start], doc[span.end : last]
        return [t for t in before if not t.is_space], [t for t in after if not t.is_space]

    @cached_property
    def _words(self) -> list[Word]:
        """What patterns are matched against, with the cue as one word."""
        before, after = ([_word(t, t.i in self.in_cue) for t in side] for side in self._neighbours)
        cue = Word(" ".join(self.span.text.lower().split()), _word(self.span.root).tags)
        return [_EDGE, *before, cue, *after, _EDGE]

    @cached_property
    def _is_negated(self) -> bool:
        """Whether a negation stands before the cue in its clause, or in one that the clause completes."""
        for governor in (self.span.root, *self.span.root.ancestors):
            if governor.i >= self.span.end and any(is_in(word, "@definite") for word in governor.lefts):
                break  # "did not like the very old box" still says that the box was very old
            near = (governor, *governor.children)
            nouns = (word for word in near if word.dep_ in ("nsubj", "dobj", "attr"))
            words = (*near, *(word for noun in nouns for word in noun.lefts))
            if any(word.i < self.span.start and is_in(word, "@denial") for word in words):
                return True
            if is_in(governor, "VERB|AUX") and not is_in(governor, "@inner-clause"):
                break
        return False

    @cached_property
    def _is_alone(self) -> bool:
        """Whether cues are all that completes the word which this one follows and depends on."""
        head = self.span.root.head
        rest = (word for word in head.rights if word.i not in self.in_cue)
        return head.i < self.span.start and not any(is_in(word, "@complement") for word in rest)

    @cached_property
    def _is_whole(self) -> bool:
        """Whether no word but a cue depends on it."""
        return all(
            word.i in self.in_cue or word.is_space or word.is_punct or is_in(word, "@loose")
            for token in self.span
            for word in token.children
        )


def _word(token: Token, is_cue: bool = False) -> Word:
    kind = "WORD" if token.text[-1].isalnum() else "SIGN"
    tags = (token.pos_, token.tag_, f":{token.dep_}".upper(), f"~{token.lemma_}".upper(), kind)
    return Word(token.lower_, (*tags, "CUE") if is_cue else tags)


@cache
def _choices(slot: str) -> Choices:
    return parse_choices(slot.split("|"), english().choices)


@cache
def _pattern(text: str) -> tuple[Pattern, Choices | None]:
    """The pattern, and what its key asks of the cue's main word."""
    left, key, right = re.split(r"[\[\]]", text)
    return parse_pattern(f"{left}[cue]{right}", english().choices), None if key == "cue" else _choices(key)
