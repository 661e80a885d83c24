"""A changed sentence or two, matched word by word with the rewrite."""

import re
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING

from rapidfuzz.distance import Indel

from ablate.checks.vocabulary import GLUE, NEAR_NEGATIONS
from ablate.cues.cue import Cue
from ablate.cues.extent import opens_with_particle
from ablate.cues.syntax import child, lemma, word_at
from ablate.text.edits import words
from ablate.text.inflect import inflect

if TYPE_CHECKING:
    from spacy.tokens import Doc, Span, Token

_NOT_PAST = ("VB", "VBP", "VBZ", "VBG")
_ABLAUT = re.compile(r"^(sw|r|s|dr|beg|shr|spr|st)[au](m|n|ng|nk)$")  # "swam" and "swum"
_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"
_SAME_WORD = {"an": "a", "&": "and", "%": "percent"} | {str(n): w for n, w in enumerate(_NUMBERS.split())}


def form(token: "Token") -> str:
    """The word, whatever its case, contraction or way of writing a small number."""
    is_clipped = not token.is_alpha or token.lower_ in ("ca", "wo", "sha", "nt", "m", "ve")
    return _SAME_WORD.get(token.lower_, token.norm_.lower() if is_clipped else token.lower_)


@cache
def _stemmer() -> Callable[[str], str]:
    from nltk.stem import PorterStemmer

    return lru_cache(maxsize=65536)(PorterStemmer().stem)


def stem(word: str) -> str:
    return _stemmer()(word)


def _past(token: "Token") -> str:
    """The lemmatiser misses many irregular verbs, such as "rang"."""
    return inflect(lemma(token), "VBD") if token.tag_ in _NOT_PAST else form(token)


def _participle(token: "Token") -> str:
    is_base = token.tag_ in _NOT_PAST and not _ABLAUT.match(form(token))
    return inflect(lemma(token), "VBN") if is_base else _ABLAUT.sub(r"\1u\2", form(token))


def is_word(token: "Token") -> bool:
    return not token.is_space and (not token.is_punct or token.text in _SAME_WORD)


def is_content(token: "Token") -> bool:
    if token.pos_ in ("NOUN", "PROPN") and token.lower_ in ("can", "will", "may", "mine", "might"):
        return True
    return is_word(token) and form(token) not in GLUE and token.tag_ != "POS"


def governing_verb(link: "Token") -> "Token":
    """The verb to which a word such as "until" ties its phrase or clause."""
    return link.head.head if link.dep_ == "mark" else link.head


def runs(tokens: Iterable["Token"]) -> list["Span"]:
    """The tokens, in order, as phrases; only glue may lie between two of one phrase."""
    found: list[Span] = []
    for token in tokens:
        if found and all(form(t) in GLUE or t.text == "-" for t in token.doc[found[-1].end : token.i]):
            found[-1] = token.doc[found[-1].start : token.i + 1]
        else:
            found.append(token.doc[token.i : token.i + 1])
    return found


def _rules_out_action(too: "Token") -> bool:
    """ "Too hot to eat" does; "too kind to me" and "too close to home" don't."""
    rest = too.doc[too.i + 1 : min(too.i + 10, too.sent.end)]
    for to, following in pairwise(rest[1:]):
        if to.text in ("--", "—", ";"):
            break
        governors = (rest[0], rest[0].head, rest[0].head.head)
        if to.tag_ == "TO" and to.head.head in governors:
            return True
        # The tagger reads "to model" as a preposition and a noun.
        if to.lower_ == "to" and to.i == rest[0].i + 1 and following.tag_ in ("VB", "NN"):
            return rest[0].lower_ not in ("close", "near", "similar", "used", "prone", "sensitive")
    return False


class Piece:
    """`old` and `new` are the parses, and `cues` those of `original` that the rewrite was to remove."""

    def __init__(self, original: str, rewrite: str, old: "Doc", new: "Doc", cues: Sequence[Cue]) -> None:
        self.original, self.rewrite, self.old, self.new = original, rewrite, old, new
        self.spans: dict[Cue, Span] = {
            cue: span for cue in cues if (span := old.char_span(cue.start, cue.end, alignment_mode="expand"))
        }
        self.cue_at = {token.i: cue for cue, span in self.spans.items() for token in span}
        self.old_words = [token for token in old if is_word(token)]
        self.new_words = [token for token in new if is_word(token)]
        self._twins: dict[int, Token] = {}
        self._sources: dict[int, Token] = {}
        self.plain_at: dict[int, Cue] = {}
        """For each word of the rewrite that is a cue's plain form, that cue."""
        self._match()

    def twin(self, old: "Token") -> "Token | None":
        """The word of the rewrite that this word of the original became."""
        return self._twins.get(old.i)

    def source(self, new: "Token") -> "Token | None":
        return self._sources.get(new.i)

    @cached_property
    def kept(self) -> list[tuple["Token", "Token"]]:
        """Each word that both versions have, with its twin, in the original's order."""
        return [(token, self._twins[token.i]) for token in self.old_words if token.i in self._twins]

    @cached_property
    def lost(self) -> list["Token"]:
        """The original's words outside its cues that the rewrite lacks."""
        return [t for t in self.old_words if t.i not in self._twins and t.i not in self.cue_at]

    @cached_property
    def added(self) -> list["Token"]:
        """The rewrite's words that are neither the original's nor a cue's plain form."""
        return [t for t in self.new_words if t.i not in self._sources and t.i not in self.plain_at]

    @cached_property
    def removed(self) -> dict[Cue, "Span"]:
        """The cues that did not come through whole."""
        return {
            cue: span
            for cue, span in self.spans.items()
            if any(is_word(token) and token.i not in self._twins for token in span)
        }

    @cached_property
    def is_reordered(self) -> bool:
        places = [new.i for _, new in self.kept if is_content(new)]
        return places != sorted(places)

    @cached_property
    def is_reworded(self) -> bool:
        """Whether a cue went that can neither be dropped nor be given a plain form."""
        return any(cue.plain is None for cue in self.removed)

    @cached_property
    def hedges(self) -> list["Token"]:
        """Removed words such as "almost" and the "too" of "too hot to eat", whose truth needs new words."""
        return [
            token
            for cue, span in self.removed.items()
            for token in span
            if token.i not in self._twins and self._is_hedge(token, span)
            if cue.plain is None or token.lower_ == "too"
        ]

    def held_cue(self, it: "Token") -> bool:
        """Whether this is a lost "it" that only introduced a cue, as in "it was her first day"."""
        said = child(it.head, "attr")
        return form(it) == "it" and self.twin(it) is None and said is not None and said.i in self.cue_at

    def is_particle(self, old: "Token") -> bool:
        """Whether this is the verb's "in" of "handed it in the next day", however it was parsed."""
        cue = self.cue_at.get(old.i + 1)
        return cue is not None and opens_with_particle(self.old[old.i : self.spans[cue].end])

    def filling(self, span: "Span") -> list["Token"]:
        """The rewrite's new words and plain forms that stand where this part of the original stood."""
        found = []
        for side, step in ((reversed(self.old[: span.start]), 1), (self.old[span.end :], -1)):
            anchor = next((self._twins[token.i].i for token in side if token.i in self._twins), None)
            index = (0 if step == 1 else len(self.new) - 1) if anchor is None else anchor + step
            while 0 <= index < len(self.new) and index not in self._sources:
                found.append(index)
                index += step
        return [self.new[index] for index in sorted(set(found)) if is_word(self.new[index])]

    def _is_hedge(self, token: "Token", cue: "Span") -> bool:
        if token.lower_ == "too":
            return _rules_out_action(token)
        if word_at(token, 1) == "as" and word_at(token, 2) in ("if", "though"):
            return False
        # In "almost an hour" and "nearly always" it only grades another cue, and goes with that.
        grades_cue = token.head.i in self.cue_at and self.cue_at[token.head.i].category.startswith("temporal")
        opens_time = self.cue_at[token.i].category.startswith("temporal.d") and len(cue) > 1
        denies = any(t.lower_ in ("never", "ever") for t in cue)
        return token.lower_ in NEAR_NEGATIONS and (denies or not (grades_cue or opens_time))

    def _match(self) -> None:
        outside = [token for token in self.old_words if token.i not in self.cue_at]
        in_order = Indel.opcodes([form(t) for t in outside], [form(t) for t in self.new_words])
        for block in in_order.as_matching_blocks():
            for offset in range(block.size):
                self._link(outside[block.a + offset], self.new_words[block.b + offset])
        self._match_leftovers(outside)
        for cue in self.spans:
            for word in words((cue.plain or "").replace("-", " ")):
                for token in self.new_words:
                    is_free = token.i not in self._sources and token.i not in self.plain_at
                    if is_free and stem(word) in (stem(form(token)), stem(lemma(token))):
                        self.plain_at[token.i] = cue
                        break
        # A cue's glue, such as the "for" of "for an hour", would match new words by chance.
        inside = (token for token in self.old_words if token.i in self.cue_at)
        self._match_leftovers([t for t in inside if is_content(t) or form(t) in ("never", "since")])

    def _match_leftovers(self, old_words: Sequence["Token"]) -> None:
        """Words that moved, or changed their ending."""
        for key in (form, lemma, lambda token: stem(form(token)), _past, _participle):
            waiting: dict[str, deque[Token]] = defaultdict(deque)
            for token in self.new_words:
                if token.i not in self._sources and token.i not in self.plain_at:
                    waiting[key(token)].append(token)
            if not waiting:
                return
            for token in old_words:
                if token.i not in self._twins and (same := waiting[key(token)]):
                    self._link(token, same.popleft())

    def _link(self, old: "Token", new: "Token") -> None:
        self._twins[old.i], self._sources[new.i] = new, old
