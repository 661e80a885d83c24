"""The two clauses that a word such as "after" joins."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ablate.cues.syntax import SUBJECTS, child, neighbour, subject_of, word_at
from ablate.rewrite.rules_clause import end_of, finite_verb, is_animate, phrase_end, retense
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
        edits = retense(self.first, tag, self.subject)
        return self.words(self.first, self.last, edits) if is_animate(self.subject) else None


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
    if main is not None and main.tag_ == "VBG" and main.head.lemma_ == "go":
        main = main.head  # "went fishing"
    if main is None or main.pos_ not in ("VERB", "AUX"):
        return None
    subject, last = subject_of(main), phrase_end(head)
    if subject is None and last.i + 1 == main.i and last.i > head.i + 1 and last.nbor(-1).text == ",":
        subject, last = last, last.nbor(-2)  # in "After taking the iPad, Kim left", Kim is parsed as the iPad
    if subject is None or phrase_end(subject).i >= main.i or cue.start <= main.i <= last.i:
        return None
    if not {"not", "only", "even"}.isdisjoint((word_at(cue[0], -1), cue[0].lower_)):
        return None
    if any(token.is_quote and token.tag_ != "POS" for token in cue.doc[cue.start : last.i + 1]):
        return None
    return Link(text, cue, head, first, last, main, subject)
