"""Picks what a placebo changes: words from the table of synonyms, or words for the LLM.

Asked merely to reword, a small model copies the sentence, so it is told which words to replace.
"""

import math
from collections.abc import Sequence

lazy from spacy.tokens import Span, Token

from ablate.cues.finder import CueFinder, protected_spans
from ablate.rewriting.sentences import Sentence
from ablate.rewriting.synonyms import synonym_at
from ablate.text.edits import apply_edits, words
from ablate.text.mending import substitute
from ablate.text.names import named_spans
from ablate.text.prose import fixed_spans

# Verbs and adjectives have more true synonyms than nouns.
_PARTS_OF_SPEECH = ("VERB", "ADJ", "NOUN", "ADV")


class Swaps:
    """A sentence's words outside its cues, names, markup and protected phrases.

    Those that the pair's other side also has come first, so that the manipulation is left alone.
    """

    def __init__(
        self, sentence: Sentence, counterpart: Sentence | None, protected: Sequence[str], finder: CueFinder
    ) -> None:
        self._sentence = sentence
        self._fixed = [(cue.start, cue.end) for cue in sentence.cues]
        self._fixed += protected_spans(sentence.text, [*finder.protect, *protected])
        self._shared = set(words(counterpart.text if counterpart else ""))
        self._doc = finder.parser.parse([sentence.text])[0]
        self._fixed += [*fixed_spans(sentence.text), *named_spans(self._doc)]

    def by_table(self, earlier_tries: int) -> str:
        """The sentence with its swaps made."""
        text = self._sentence.text
        found = [swap for swap in map(synonym_at, self._free_words()) if swap and self._is_free(swap[0])]
        found = [swap for swap in found if swap[0][0].lower_ in self._shared] or found
        untouched = len(text)
        for span, synonym in sorted(self._turn(found, earlier_tries), key=lambda swap: -swap[0].start):
            if span.end_char <= untouched:
                edits = substitute(text, span.start_char, span.end_char, synonym)
                text = apply_edits(text, edits)
                untouched = min([span.start_char, *(edit.start for edit in edits)])
        return text

    def for_llm(self, earlier_tries: int) -> list[str]:
        free = [token for token in self._free_words() if token.pos_ in _PARTS_OF_SPEECH]
        free.sort(key=lambda t: (t.lower_ not in self._shared, t.is_stop, _PARTS_OF_SPEECH.index(t.pos_)))
        return [token.text for token in self._turn(free, earlier_tries)]

    def _free_words(self) -> list[Token]:
        """A word that stands twice is left, since swapping one would make two things of one."""
        own = words(self._sentence.text)
        once = (token for token in self._doc if token.is_alpha and own.count(token.lower_) == 1)
        return [token for token in once if self._is_free(self._doc[token.i : token.i + 1])]

    def _is_free(self, span: Span) -> bool:
        return not any(start < span.end_char and span.start_char < end for start, end in self._fixed)

    def _turn[Choice](self, choices: list[Choice], earlier_tries: int) -> list[Choice]:
        """One for every two words of the cues, since a swap both removes and adds. A repair takes others."""
        wanted = math.ceil(sum(len(words(cue.text)) for cue in self._sentence.cues) / 2)
        first = earlier_tries % max(len(choices), 1)
        return (choices[first:] + choices[:first])[: 1 if earlier_tries else wanted]
