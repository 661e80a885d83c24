"""Cuts two versions of a text into pieces that correspond."""

from collections.abc import Sequence
from itertools import pairwise

from rapidfuzz.distance import Indel

from ablate.text.edits import Span, words


def align(
    source: str, source_sentences: Sequence[Span], target: str, target_sentences: Sequence[Span]
) -> list[tuple[int, int]]:
    """The cuts between the finest pieces such that no word that both versions keep crosses between pieces.

    A cut is how many sentences of each version come before it. A piece may be empty on one side.
    """
    source_words, source_owner = _words_by_sentence(source, source_sentences)
    target_words, target_owner = _words_by_sentence(target, target_sentences)
    links = dict.fromkeys(
        (source_owner[block.a + i], target_owner[block.b + i])
        for block in Indel.opcodes(source_words, target_words).as_matching_blocks()
        for i in range(block.size)
        # A lone short word such as "the" matches by chance, and would chain unrelated sentences.
        if block.size > 1 or len(source_words[block.a]) > 3
    )
    cuts = {(0, 0), (len(source_sentences), len(target_sentences))}
    for (s1, t1), (s2, t2) in pairwise([(-1, -1), *links, max(cuts)]):
        if s2 > s1 and t2 > t1:
            cuts |= {(s1 + 1, t1 + 1), (s2, t2)}
    for (s1, t1), (s2, t2) in pairwise(sorted(cuts)):
        if s2 - s1 == t2 - t1 and not any((s, t) in links for s in range(s1, s2) for t in (t1, t2 - 1)):
            cuts |= {(s1 + i, t1 + i) for i in range(s2 - s1)}
    return sorted(cuts)


def _words_by_sentence(text: str, sentences: Sequence[Span]) -> tuple[list[str], list[int]]:
    found = [(word, index) for index, (start, end) in enumerate(sentences) for word in words(text[start:end])]
    return [word for word, _ in found], [index for _, index in found]
