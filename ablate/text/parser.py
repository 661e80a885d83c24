"""Parses whose offsets are the text's own."""

import re
from bisect import bisect_left, bisect_right
from collections import OrderedDict
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
lazy from spacy import tokens
lazy from spacy.language import Language
lazy from spacy.tokens import Doc

from ablate.batching import sized_batches
from ablate.progress import SILENT, Progress
from ablate.text.edits import Span, merged, overwrite
from ablate.text.pipeline import load_pipeline
from ablate.text.prose import BREAK, Markup, read_markup, without_markup

_LONGEST_RUN_ON = 250  # characters
_PLAIN_CHARACTERS = str.maketrans("’‘“”\u00a0\u202f\u2011", "''\"\"  -")
# In characters. Parsing takes about 3 kB of memory for each, and a finished parse a hundredth of that.
_BATCH_SIZE = 20_000
_REMEMBERED_SIZE = 3_000_000
_SIZE_OF_EMPTY_PARSE = 100
_HARD_BREAK = re.compile(rf"\n\s*\n|{BREAK}")
_ANALYSIS: list[int | str] = ["HEAD", "DEP", "TAG", "POS", "LEMMA", "MORPH"]


class Parser:
    """Loads the pipeline when first needed, and remembers recent parses, which every stage asks for.

    A parse's characters may differ from the text's (see `without_markup`): slice the text, not the parse.
    """

    def __init__(self, pipeline: str | None = None, progress: Progress = SILENT) -> None:
        self._named = pipeline
        self._progress = progress
        self._recent: OrderedDict[str, Doc] = OrderedDict()
        self._recent_size = 0

    @cached_property
    def nlp(self) -> Language:
        return load_pipeline(self._named, self._progress)

    def parse(self, texts: Sequence[str]) -> list[Doc]:
        docs = {text: self._recent[text] for text in texts if text in self._recent}
        new = [text for text in dict.fromkeys(texts) if text not in docs]
        for batch in sized_batches(new, parse_size, _BATCH_SIZE):
            tokenised = [self._tokenise(text) for text in batch]
            parses = self.nlp.pipe(map(_without_spaces, tokenised, batch, strict=True), batch_size=len(batch))
            for text, doc, parse in zip(batch, tokenised, parses, strict=True):
                if parse is not doc:
                    _copy_analysis(parse, doc)
                doc.tensor = doc.tensor[:0].copy()  # most of a parse's memory, and unused
                docs[text] = doc
                self._remember(text, doc)
        return [docs[text] for text in texts]

    def _remember(self, text: str, doc: Doc) -> None:
        self._recent[text] = doc
        self._recent_size += parse_size(text)
        while self._recent_size > _REMEMBERED_SIZE:
            self._recent_size -= parse_size(self._recent.popitem(last=False)[0])

    def _tokenise(self, text: str) -> Doc:
        markup = read_markup(text)
        doc = self.nlp.make_doc(without_markup(text, markup).translate(_PLAIN_CHARACTERS))
        doc.user_data["markup"] = markup
        return doc


def _without_spaces(doc: Doc, text: str) -> Doc:
    """The parser would read white space or blanked markup as a word. A hard break starts a sentence."""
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


def _copy_analysis(compact: Doc, doc: Doc) -> None:
    """Gives `doc` the parse of `_without_spaces(doc)`. White space depends on the word before it."""
    is_solid = doc.to_array("IS_SPACE") == 0
    places = np.flatnonzero(is_solid)
    heads = places[np.maximum(np.cumsum(is_solid) - 1, 0)]
    heads[places] = places[[token.head.i for token in compact]]
    space = ["", "dep", "_SP", "SPACE", " ", ""]
    rows = np.tile(np.array([doc.vocab.strings.add(label) for label in space], np.uint64), (len(doc), 1))
    rows[places] = compact.to_array(_ANALYSIS)
    rows[:, 0] = (heads - np.arange(len(doc))).astype(np.uint64)
    doc.from_array(_ANALYSIS, rows)
    ents = [tokens.Span(doc, int(places[e.start]), int(places[e.end - 1]) + 1, e.label) for e in compact.ents]
    doc.set_ents(ents)


def parse_size(text: str) -> int:
    """What bounds the memory of a batch of parses."""
    return len(text) + _SIZE_OF_EMPTY_PARSE


def sentence_spans(doc: Doc) -> list[Span]:
    """The offsets of each sentence that holds prose, with the emphasis marks and links that are its own."""
    markup: Markup = doc.user_data.get("markup", Markup())
    prose = overwrite(doc.text, [(mark.start, " " * (mark.end - mark.start)) for mark in markup.marks])
    spans = []
    for sentence in doc.sents:
        solid = [token for token in sentence if not token.is_space]
        if solid and prose[sentence.start_char : sentence.end_char].strip():
            spans.append((solid[0].idx, solid[-1].idx + len(solid[-1])))
    starts, ends = [start for start, _ in spans], [end for _, end in spans]
    whole = [(mark.start, mark.end) for mark in markup.marks if mark.role in ("noun", "entity")]
    whole += [(a[0], b[1]) for a, b in pairwise(spans) if _runs_on(prose, a, b)]
    for opening, closing in markup.pairs:
        first, last = bisect_right(ends, opening.start), bisect_left(starts, closing.end) - 1
        # A pair around several whole sentences stays outside them; one that cuts a sentence joins them.
        if not (first < last and opening.end <= starts[first] and ends[last] <= closing.start):
            whole.append((opening.start, closing.end))
    return [
        (start, end)
        for start, end in merged(spans + whole)
        if bisect_left(starts, start) < bisect_left(starts, end)
    ]


def _runs_on(text: str, first: Span, second: Span) -> bool:
    """The parser at times ends a sentence where nothing in the text does."""
    is_unmarked = text[first[1] - 1] not in ".!?…\"')" and text[first[1] : second[0]] == " "
    return is_unmarked and text[second[0]].islower() and second[1] - first[0] <= _LONGEST_RUN_ON
