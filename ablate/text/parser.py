"""Parses whose offsets are the text's own."""

import re
from collections import OrderedDict
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from ablate.progress import SILENT, Progress
from ablate.text.pipeline import load_pipeline

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

MARKUP = re.compile(r"</?[A-Za-z][A-Za-z0-9]*(?:\s+[\w-]+=[^<>]{0,300})?\s*/?>")
_BREAKING_TAG = re.compile(r"</?(?:br|p|div|li|tr|td|h\d)\b", re.IGNORECASE)
_HARD_BREAK = re.compile(r"\n\s*\n|\t")
_PLAIN_CHARACTERS = str.maketrans("’‘“”\u00a0\u202f\u2011", "''\"\"  -")
_REMEMBERED_PARSES = 8192


def _readable(text: str) -> str:
    """The same length as `text`, with tags blanked out and typographic characters made plain."""
    blanked = MARKUP.sub(lambda tag: ("\n" if _BREAKING_TAG.match(tag[0]) else " ") * len(tag[0]), text)
    return blanked.translate(_PLAIN_CHARACTERS)


class Parser:
    """Loads the pipeline when first needed, and remembers recent parses, which every stage asks for.

    A parse's characters may differ from the text's (see `_readable`): slice the text, not the parse.
    """

    def __init__(self, pipeline: str | None = None, progress: Progress = SILENT) -> None:
        self._named = pipeline
        self._progress = progress
        self._recent: OrderedDict[str, Doc] = OrderedDict()

    @cached_property
    def nlp(self) -> "Language":
        return load_pipeline(self._named, self._progress)

    def parse(self, texts: Sequence[str]) -> list["Doc"]:
        docs = {text: self._recent[text] for text in texts if text in self._recent}
        new = [text for text in dict.fromkeys(texts) if text not in docs]
        for text, doc in zip(new, self.nlp.pipe(map(self._tokenise, new), batch_size=64), strict=True):
            doc.tensor = doc.tensor[:0].copy()  # most of a parse's memory, and unused
            docs[text] = self._recent[text] = doc
        while len(self._recent) > _REMEMBERED_PARSES:
            self._recent.popitem(last=False)
        return [docs[text] for text in texts]

    def _tokenise(self, text: str) -> "Doc":
        doc = self.nlp.make_doc(_readable(text))
        for token in doc[:-1]:
            if token.is_space and _HARD_BREAK.search(token.text):
                doc[token.i + 1].is_sent_start = True
        return doc


def sentence_spans(doc: "Doc") -> list[tuple[int, int]]:
    """Each sentence's offsets, without the white space and tags around it."""
    spans = []
    for sentence in doc.sents:
        solid = [token for token in sentence if not token.is_space]
        if solid:
            spans.append((solid[0].idx, solid[-1].idx + len(solid[-1])))
    return spans
