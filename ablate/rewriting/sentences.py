"""Cuts an item into the sentences that need rewriting, with a pair's matching sentences side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rapidfuzz.distance import Indel

from ablate.checks.pairs import share_text
from ablate.cues.cue import Cue, cues_within
from ablate.items.item import CONTROL, EXPERIMENTAL, is_pair
from ablate.text.align import align
from ablate.text.edits import Span, merged, words

_CONTEXT_CHARACTERS = 300


@dataclass(frozen=True)
class Sentence:
    field: str
    span: Span
    text: str
    cues: tuple[Cue, ...]
    """With offsets in the sentence."""
    previous: str


def split_sentences(field: str, text: str, spans: Sequence[Span], cues: Sequence[Cue]) -> list[Sentence]:
    """A cue that crosses a sentence boundary joins its sentences."""
    sentences: list[Sentence] = []
    for start, end in merged([*spans, *((cue.start, cue.end) for cue in cues)]):
        previous = sentences[-1].text if sentences and len(sentences[-1].text) <= _CONTEXT_CHARACTERS else ""
        own = cues_within(cues, start, end)
        sentences.append(Sentence(field, (start, end), text[start:end], own, previous))
    return sentences


def group_sentences(
    texts: Mapping[str, str], sentences: Mapping[str, Sequence[Sentence]]
) -> list[tuple[Sentence, ...]]:
    """Each group holds a cue. It is one sentence, or a control sentence and its experimental counterpart."""
    if is_pair(sentences) and share_text(texts[CONTROL], texts[EXPERIMENTAL]):
        groups = _match(texts, sentences[CONTROL], sentences[EXPERIMENTAL])
    else:
        groups = [(sentence,) for field in sentences.values() for sentence in field]
    return [group for group in groups if any(sentence.cues for sentence in group)]


def _match(
    texts: Mapping[str, str], control: Sequence[Sentence], experimental: Sequence[Sentence]
) -> list[tuple[Sentence, ...]]:
    groups: list[tuple[Sentence, ...]] = []
    own_spans, other_spans = ([sentence.span for sentence in side] for side in (control, experimental))
    for (c1, e1), (c2, e2) in pairwise(align(texts[CONTROL], own_spans, texts[EXPERIMENTAL], other_spans)):
        right = list(experimental[e1:e2])
        for sentence in control[c1:c2]:
            likeness = [Indel.normalized_similarity(words(sentence.text), words(s.text)) for s in right]
            if max(likeness, default=0) >= 0.3:
                groups.append((sentence, right.pop(likeness.index(max(likeness)))))
            else:
                groups.append((sentence,))
        groups += [(sentence,) for sentence in right]
    return groups
