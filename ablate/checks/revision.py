"""Prepares candidates for the checks: finds their cues and cuts them into aligned pieces."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

lazy from spacy.tokens import Doc

from ablate.checks.piece import FUNCTION, Piece
from ablate.checks.result import Candidate
from ablate.cues.cue import Cue, cues_within
from ablate.cues.finder import CueFinder
from ablate.text.align import align
from ablate.text.edits import Edit, Span, apply_edits, words
from ablate.text.parser import sentence_spans

_FARTHEST_MOVE = 3


@dataclass(frozen=True)
class Revision:
    original: str
    rewrite: str
    protected: tuple[str, ...]
    pieces: tuple[Piece, ...]
    """Only those that changed."""
    cues: tuple[Cue, ...]
    """The original's cues that were to go."""
    cues_left: tuple[Cue, ...]
    """The rewrite's cues of the categories that were to go."""
    spared_before: tuple[Cue, ...]
    """The original's cues of the other categories."""
    spared_after: tuple[Cue, ...]


def revise(candidates: Sequence[Candidate], finder: CueFinder, keep_cues: bool) -> list[Revision]:
    """With `keep_cues`, no category was to go."""
    targets = frozenset() if keep_cues else finder.categories
    spared = sorted(set(finder.lexicon.categories) - targets)
    texts = [text for candidate in candidates for text in (candidate.original, candidate.rewrite)]
    protected = [candidate.staying for candidate in candidates for _ in range(2)]
    docs = finder.parser.parse(texts)
    nothing: list[tuple[Cue, ...]] = [()] * len(texts)
    cues = finder.find(texts, protected) if targets else nothing
    others = finder.only(spared).find(texts, protected) if spared else nothing

    changed = [
        (index, *spans)
        for index, candidate in enumerate(candidates)
        for spans in _changed(candidate, docs[2 * index], docs[2 * index + 1])
    ]
    # A piece is parsed on its own, so that a sentence fares the same alone and within its text.
    originals = [candidates[index].original[source] for index, source, _ in changed]
    rewrites = [candidates[index].rewrite[target] for index, _, target in changed]
    parses = finder.parser.parse(originals + rewrites)
    alone = finder.find(originals, [candidates[index].staying for index, *_ in changed]) if targets else None
    pieces: list[list[Piece]] = [[] for _ in candidates]
    for n, (index, source, _) in enumerate(changed):
        # Some cues show only in the parse of the whole text.
        in_context = cues_within(cues[2 * index], source.start, source.stop)
        own = sorted([*alone[n], *_apart_from(in_context, alone[n])], key=lambda c: c.start) if alone else []
        premise = without_cues(originals[n], [c for c in own if c.category not in finder.lexicon.entailing])
        old, new = parses[n], parses[len(changed) + n]
        pieces[index].append(Piece(originals[n], rewrites[n], old, new, own, premise))
    others = list(map(_apart_from, others, cues, strict=True))
    found = zip(candidates, pieces, cues[::2], cues[1::2], others[::2], others[1::2], strict=True)
    return [
        Revision(c.original, c.rewrite, (*finder.protect, *c.staying), tuple(own), *each_side)
        for c, own, *each_side in found
    ]


def without_cues(text: str, cues: Iterable[Cue]) -> str:
    """What a text says apart from its cues. It need not be good English."""
    edits = [Edit(cue.start, cue.end, cue.plain or cue.suggestion or "") for cue in cues]
    return " ".join(apply_edits(text, edits).split())


def _apart_from(cues: Sequence[Cue], others: Sequence[Cue]) -> tuple[Cue, ...]:
    taken = {offset for other in others for offset in range(other.start, other.end)}
    return tuple(cue for cue in cues if taken.isdisjoint(range(cue.start, cue.end)))


def _changed(candidate: Candidate, old: Doc, new: Doc) -> list[tuple[slice, slice]]:
    """Aligned pieces of the two texts, joined where words moved between them or one has no counterpart."""
    original, rewrite = candidate.original, candidate.rewrite
    if candidate.disputed:  # the verifier must see these words, even if nothing changed
        return [(slice(0, len(original)), slice(0, len(rewrite)))]
    if original == rewrite:
        return []
    sources, targets = sentence_spans(old), sentence_spans(new)

    def between(cuts: Iterable[tuple[int, int]]) -> list[tuple[slice, slice]]:
        return [(_cover(sources[s1:s2]), _cover(targets[t1:t2])) for (s1, t1), (s2, t2) in pairwise(cuts)]

    cuts = align(original, sources, rewrite, targets)
    sides = [(original[source], rewrite[target]) for source, target in between(cuts)]
    bags = [[Counter(w for w in words(text) if w not in FUNCTION) for text in pair] for pair in sides]
    lost, gained = [a - b for a, b in bags], [b - a for a, b in bags]
    undone: set[int] = set()
    for index, pair in enumerate(sides):
        if not all(map(words, pair)) and pair[0] != pair[1] and len(sides) > 1:
            undone.add(max(index, 1))
        for earlier in range(max(0, index - _FARTHEST_MOVE), index):
            if lost[earlier] & gained[index] or gained[earlier] & lost[index]:
                undone.update(range(earlier + 1, index + 1))
    joined = between(cut for index, cut in enumerate(cuts) if index not in undone)
    return [(source, target) for source, target in joined if original[source] != rewrite[target]]


def _cover(sentences: Sequence[Span]) -> slice:
    return slice(sentences[0][0], sentences[-1][1]) if sentences else slice(0, 0)
