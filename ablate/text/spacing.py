"""Hides white space from the parser, which reads a line break or blanked markup as a word."""

import re
from itertools import pairwise

import numpy as np
lazy from spacy.tokens import Doc, Span

from ablate.text.prose import BREAK

_HARD_BREAK = re.compile(rf"\n\s*\n|{BREAK}")
_ANALYSIS: list[int | str] = ["HEAD", "DEP", "TAG", "POS", "LEMMA", "MORPH"]


def without_spaces(doc: Doc, text: str) -> Doc:
    """The tokens of `doc` that are not white space, with a sentence starting after each hard break."""
    solid = [token for token in doc if not token.is_space]
    if len(solid) in (0, len(doc)):
        return doc
    gaps = [slice(token.idx + len(token), following.idx) for token, following in pairwise(solid)]
    blanked = doc.text
    breaks = [bool(_HARD_BREAK.search(blanked[gap])) or None for gap in gaps]
    spaces = [
        bool(is_break or re.search(r"\s", text[gap])) for gap, is_break in zip(gaps, breaks, strict=True)
    ]
    compact = type(doc)(doc.vocab, [t.text for t in solid], [*spaces, False], sent_starts=[True, *breaks])
    for copy, token in zip(compact, solid, strict=True):
        copy.norm_ = token.norm_
    return compact


def copy_analysis(compact: Doc, doc: Doc) -> None:
    """Gives `doc` the parse of `without_spaces(doc)`. White space depends on the word before it."""
    is_solid = doc.to_array("IS_SPACE") == 0
    places = np.flatnonzero(is_solid)
    heads = places[np.maximum(np.cumsum(is_solid) - 1, 0)]
    heads[places] = places[[token.head.i for token in compact]]
    space = ["", "dep", "_SP", "SPACE", " ", ""]
    rows = np.tile(np.array([doc.vocab.strings.add(label) for label in space], np.uint64), (len(doc), 1))
    rows[places] = compact.to_array(_ANALYSIS)
    rows[:, 0] = (heads - np.arange(len(doc))).astype(np.uint64)
    doc.from_array(_ANALYSIS, rows)
    doc.set_ents([Span(doc, int(places[e.start]), int(places[e.end - 1]) + 1, e.label) for e in compact.ents])
