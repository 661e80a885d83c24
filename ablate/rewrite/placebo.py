"""Picks the words that a placebo should swap. Asked merely to reword, a small model copies the sentence."""

import math
from collections.abc import Sequence

from ablate.cues.finder import CueFinder, protected_spans
from ablate.rewrite.slots import Sentence
from ablate.text.edits import words

# Verbs and adjectives have more true synonyms than nouns.
_PARTS_OF_SPEECH = ("VERB", "ADJ", "NOUN", "ADV")


def words_to_swap(
    sentence: Sentence,
    counterpart: Sentence | None,
    protected: Sequence[str],
    finder: CueFinder,
    earlier_tries: int,
) -> list[str]:
    """A word for every two of the cues', since a swap both removes and adds. Each repair tries other words.

    Words that the pair's other side also has come first, so that the manipulation is left alone; but last
    if that side has no cue, since it will not change.
    """
    fixed = [(cue.start, cue.end) for cue in sentence.cues]
    fixed += protected_spans(sentence.text, [*finder.protect, *protected])
    own, shared = words(sentence.text), set(words(counterpart.text if counterpart else ""))
    in_step = bool(counterpart and counterpart.cues)
    free = [
        token
        for token in finder.parser.parse([sentence.text])[0]
        if token.pos_ in _PARTS_OF_SPEECH and token.is_alpha and own.count(token.lower_) == 1
        if not any(start <= token.idx < end for start, end in fixed)
    ]
    free.sort(key=lambda t: ((t.lower_ in shared) != in_step, t.is_stop, _PARTS_OF_SPEECH.index(t.pos_)))
    wanted = math.ceil(sum(len(words(cue.text)) for cue in sentence.cues) / 2)
    turn = earlier_tries % max(len(free), 1)
    return [token.text for token in (free[turn:] + free[:turn])[: max(1, wanted - earlier_tries)]]
