"""Picks what a placebo changes: words from the table of synonyms, a phrase's place, or words for the LLM.

Asked merely to reword, a small model copies the sentence, so it is told which words to replace.
"""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeVar

from ablate.cues.finder import CueFinder, protected_spans
from ablate.cues.syntax import is_negated, subject_of, word_at
from ablate.rewriting.rules_clause import lowered
from ablate.rewriting.rules_repair import can_apply, drop_span, in_case_of, substitute
from ablate.rewriting.slots import Sentence
from ablate.rewriting.synonyms import synonym_at
from ablate.text.edits import Edit, apply_edits, words

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

Choice = TypeVar("Choice")

# Verbs and adjectives have more true synonyms than nouns.
_PARTS_OF_SPEECH = ("VERB", "ADJ", "NOUN", "ADV")
_WITHIN_A_CLAUSE = ("aux", "auxpass", "amod", "compound")


class Swaps:
    """A sentence's words outside its cues and protected phrases.

    Those that the pair's other side also has come first, so that the manipulation is left alone.
    """

    def __init__(
        self, sentence: Sentence, counterpart: Sentence | None, protected: Sequence[str], finder: CueFinder
    ) -> None:
        self._sentence = sentence
        self._fixed = [(cue.start, cue.end) for cue in sentence.cues]
        self._fixed += protected_spans(sentence.text, [*finder.protect, *protected])
        self._other = counterpart.text if counterpart else ""
        self._shared = set(words(self._other))
        self._doc = finder.parser.parse([sentence.text])[0]

    def by_table(self, earlier_tries: int) -> str:
        """The sentence with its swaps made."""
        text = self._sentence.text
        found = [swap for swap in map(synonym_at, self._free_words()) if swap and self._is_free(swap[0])]
        found = [swap for swap in found if swap[0][0].lower_ in self._shared] or found
        edits: list[Edit] = []
        for span, synonym in self._turn(found, earlier_tries):
            new = substitute(text, span.start_char, span.end_char, synonym)
            edits += new if can_apply(text, [*edits, *new]) else []
        return apply_edits(text, sorted(edits))

    def by_moving(self) -> str:
        """The sentence with a phrase of time at its other end, for when no word has a synonym."""
        text = self._sentence.text
        opens_alike = words(text)[:1] == words(self._other)[:1]
        for cue in self._sentence.cues:
            if opens_alike and cue.text not in self._other:
                continue  # only this side would get a new opening
            span = self._doc.char_span(cue.start, cue.end)
            if span is not None and cue.plain == "" and (edits := _moved(text, span)):
                return apply_edits(text, edits)
        return text

    def for_llm(self, earlier_tries: int) -> list[str]:
        free = [token for token in self._free_words() if token.pos_ in _PARTS_OF_SPEECH]
        free.sort(key=lambda t: (t.lower_ not in self._shared, t.is_stop, _PARTS_OF_SPEECH.index(t.pos_)))
        return [token.text for token in self._turn(free, earlier_tries)]

    def _free_words(self) -> list["Token"]:
        """A word that stands twice is left, since swapping one would make two things of one."""
        own = words(self._sentence.text)
        once = (token for token in self._doc if token.is_alpha and own.count(token.lower_) == 1)
        return [token for token in once if self._is_free(self._doc[token.i : token.i + 1])]

    def _is_free(self, span: "Span") -> bool:
        return not any(start < span.end_char and span.start_char < end for start, end in self._fixed)

    def _turn(self, choices: list[Choice], earlier_tries: int) -> list[Choice]:
        """One for every two words of the cues, since a swap both removes and adds. A repair takes others."""
        wanted = math.ceil(sum(len(words(cue.text)) for cue in self._sentence.cues) / 2)
        first = earlier_tries % max(len(choices), 1)
        return (choices[first:] + choices[:first])[: 1 if earlier_tries else wanted]


def _moved(text: str, cue: "Span") -> list[Edit] | None:
    """Kim slept for an hour <-> For an hour, Kim slept. Past a second verb, that would change its reach."""
    doc, verb = cue.doc, cue.sent.root
    passed = doc[: cue.start] if cue.start else doc
    verbs = [t for t in passed if t.pos_ in ("VERB", "AUX") and t.dep_ not in _WITHIN_A_CLAUSE]
    subject = subject_of(verb)
    if cue[0].pos_ != "ADP" or verbs != [verb] or verb.conjuncts or subject is None or is_negated(verb):
        return None
    if cue.start == 0:
        is_plain = doc[-1].text == "." and not any(token.is_punct for token in doc[cue.end + 1 : -1])
        at_the_end = Edit(doc[-1].idx, doc[-1].idx, f" {lowered(cue[0], cue.text)}")
        return [*drop_span(text, cue), at_the_end] if is_plain else None
    if subject.left_edge.i or word_at(cue[-1], 1) not in (".", ",", "with", "in", "to", "while", "as"):
        return None
    if doc[0].pos_ not in ("PROPN", "PRON", "DET"):
        return None  # it may be a name that the tagger missed, whose capital must stay
    opening = f"{in_case_of('A', cue.text)}, {lowered(doc[0], doc[0].text)}"
    return [Edit(0, len(doc[0]), opening), *drop_span(text, cue)]
