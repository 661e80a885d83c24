"""The two clauses that a word such as "after" joins."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ablate.cues.syntax import SUBJECTS, child, dangles, lemma, neighbour, subject_of, word_at
from ablate.rewriting.rules_clause import end_of, finite_verb, is_animate, phrase_end, retense
from ablate.rewriting.rules_nouns import EVENTS
from ablate.text.edits import Edit, apply_edits

if TYPE_CHECKING:
    from spacy.tokens import Span, Token


@dataclass(frozen=True)
class Link:
    """A cue, the clause or phrase that it opens, and the main clause that they hang on."""

    text: str
    cue: "Span"
    head: "Token"
    """The verb, or noun, of what the cue opens."""
    first: "Token"
    last: "Token"
    main: "Token"
    subject: "Token"
    """The main clause's."""

    @property
    def fronted(self) -> bool:
        return self.last.i < self.main.i

    @property
    def is_gerund(self) -> bool:
        return self.first.tag_ == "VBG" and self.first in (self.head, finite_verb(self.head))

    @property
    def is_finite(self) -> bool:
        return self.head.pos_ in ("VERB", "AUX") and child(self.head, *SUBJECTS) is not None

    def words(self, first: "Token", last: "Token", edits: list[Edit] | None = None) -> str:
        """The text from `first` to `last`, with the edits made."""
        shifted = [
            Edit(e.start - first.idx, e.end - first.idx, e.text) for e in edits or () if e.end <= end_of(last)
        ]
        return apply_edits(self.text[first.idx : end_of(last)], shifted)

    def as_predicate(self, tag: str) -> str | None:
        """The gerund phrase with a tense: "picking it up" -> "picked it up"."""
        if self.first.lower_ == "having" and self.first != self.head:
            return None
        if dangles(self.first, self.subject):
            return None
        joined = (t for t in self.cue.doc[self.first.i : self.last.i + 1] if word_at(t, -1) == "and")
        if any(t.tag_ == "VBG" and t.head.tag_ != "VBG" for t in joined):
            return None  # "turning to art and opening a studio", where the parser missed the second gerund
        edits = retense(self.first, tag, self.subject)
        return self.words(self.first, self.last, edits) if is_animate(self.subject) else None


def _main_verb(governor: "Token", head: "Token") -> "Token":
    """Climbs to the "went" of "went fishing", and from a noun on which the parser hung the cue."""
    while (
        governor.dep_ in ("pobj", "prep", "dobj", "acomp")
        and head.pos_ == "NOUN"
        and lemma(governor) not in EVENTS
    ):
        governor = governor.head
    if governor.tag_ == "VBG" and governor.head.lower_ in ("trouble", "difficulty"):
        return governor.head.head
    is_part = governor.tag_ == "VBG" or governor.dep_ == "xcomp"
    is_implied = lemma(governor.head) == "manage" or (
        lemma(governor.head) in ("go", "keep", "start", "begin") and governor.tag_ == "VBG"
    )
    return governor.head if is_part and is_implied else governor


def find_link(text: str, cue: "Span") -> Link | None:
    first = neighbour(cue[-1], 1)
    head: Token | None
    # "after hours of searching"
    if first is not None and first.lower_ == "of" and cue[0].lower_ == "after":
        first = neighbour(first, 1)
        head = first if first is not None and first.tag_ == "VBG" else None
    elif cue[-1].dep_ in ("mark", "advmod") and cue[-1].head.i >= cue.end:
        head = cue[-1].head
    else:
        head = child(cue[-1], "pcomp", "pobj")
    if first is None or head is None or head.i < first.i or cue.root.dep_ == "conj":
        return None
    main = next((token for token in head.ancestors if not cue.start <= token.i <= head.i), None)
    main = None if main is None else _main_verb(main, head)
    if main is None or main.pos_ not in ("VERB", "AUX"):
        return None
    subject, last = subject_of(main), phrase_end(head)
    if head == first and head.tag_ == "NN" and main.i < cue.start and word_at(head, 1) != "of":
        last = head  # in "left after lunch with a map", the map is not the lunch's
    if subject is None and last.i + 1 == main.i and last.i > head.i + 1 and last.nbor(-1).text == ",":
        subject, last = last, last.nbor(-2)  # in "After taking the iPad, Kim left", Kim is parsed as the iPad
    if subject is None or phrase_end(subject).i >= main.i or cue.start <= main.i <= last.i:
        return None
    if not {"not", "only", "even"}.isdisjoint((word_at(cue[0], -1), cue[0].lower_)):
        return None
    if any(token.is_quote and token.tag_ != "POS" for token in cue.doc[cue.start : last.i + 1]):
        return None
    return Link(text, cue, head, first, last, main, subject)
