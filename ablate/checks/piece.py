"""A changed sentence or two, matched word by word with the rewrite."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

lazy from spacy.tokens import Doc, Span, Token

from ablate.cues.cue import Cue
from ablate.schema import read_toml
from ablate.text.edits import kept_places, words
from ablate.text.inflect import lemmas

_LISTS = read_toml(Path(__file__).with_name("english.toml"))
FUNCTION, NEGATIONS, LIGHT, INTRODUCE_FIRST, INTRODUCE_SECOND, ORDERING = (
    frozenset(_LISTS[name].split())
    for name in ("function", "negations", "light", "introduce_first", "introduce_second", "ordering")
)
SAME_WORD: dict[str, str] = _LISTS["same_word"]


def form(token: Token) -> str:
    """The word, whatever its case or contraction."""
    is_clipped = not token.is_alpha or (token.i + 1 < len(token.doc) and token.nbor().text == "n't")
    return SAME_WORD.get(token.lower_, token.norm_.lower() if is_clipped else token.lower_)


def is_word(token: Token) -> bool:
    return not token.is_space and (not token.is_punct or token.text in SAME_WORD)


def is_content(word: str) -> bool:
    return word not in FUNCTION and LIGHT.isdisjoint(lemmas(word))


class Piece:
    """`old` and `new` are the parses, and `cues` those of `original` that the rewrite was to remove."""

    def __init__(
        self, original: str, rewrite: str, old: Doc, new: Doc, cues: Sequence[Cue], premise: str
    ) -> None:
        self.premise = premise
        """What a right rewrite follows from: the original, less cues such as hedges."""
        self.original, self.rewrite, self.old, self.new = original, rewrite, old, new
        self.cues: dict[Cue, Span] = {
            cue: span for cue in cues if (span := old.char_span(cue.start, cue.end, alignment_mode="expand"))
        }
        self.in_cue = {token.i for span in self.cues.values() for token in span}
        self.old_words = [token for token in old if is_word(token)]
        self.new_words = [token for token in new if is_word(token)]

    @cached_property
    def twins(self) -> dict[int, Token]:
        """By the index of a word of the original, the word of the rewrite that it became."""
        outside = [token for token in self.old_words if token.i not in self.in_cue]
        in_order = kept_places([form(t) for t in outside], [form(t) for t in self.new_words])
        twins = {outside[i].i: self.new_words[j] for i, j in in_order}
        taken = {token.i for token in twins.values()}
        free = [token for token in self.new_words if token.i not in taken]
        # Words that moved or changed their ending. A cue's "for" would match a new one by chance.
        inside = [token for token in self.old_words if token.i in self.in_cue and form(token) not in FUNCTION]
        for token in (token for token in (*outside, *inside) if token.i not in twins):
            own = lemmas(form(token))
            if (twin := next((new for new in free if own & lemmas(form(new))), None)) is not None:
                twins[token.i] = twin
                free.remove(twin)
        return twins

    @cached_property
    def lost(self) -> list[Token]:
        """The original's words outside its cues that the rewrite lacks."""
        return [t for t in self.old_words if t.i not in self.twins and t.i not in self.in_cue]

    @cached_property
    def fresh(self) -> list[Token]:
        """The rewrite's words that are not the original's."""
        taken = {token.i for token in self.twins.values()}
        return [token for token in self.new_words if token.i not in taken]

    @cached_property
    def added(self) -> list[Token]:
        """Those of them that are no cue's plain form either."""
        plain = (word for cue in self.cues for word in words(cue.plain or cue.suggestion or ""))
        given = {lemma for word in plain for lemma in lemmas(word)}
        return [token for token in self.fresh if given.isdisjoint(lemmas(form(token)))]

    @property
    def needed_rewording(self) -> bool:
        """Whether it has a cue that can neither be dropped nor be given a plain form."""
        return any(cue.plain is None for cue in self.cues)
