"""Surface measures of a passage, any of which a judge might go by in place of its content."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
lazy from huggingface_hub import hf_hub_download
lazy from spacy.tokens import Doc, Token

from ablate.analyses.extra import require
from ablate.analyses.results import SurfaceMeasure
from ablate.errors import RunStopped
from ablate.progress import Progress
from ablate.stats.intervals import Floats
from ablate.text.parser import Parser, sentence_spans
lazy from ablate.models.local.files import limit_hub_waits

_GPT2 = "openai-community/gpt2"
_CONTENT = ("NOUN", "VERB", "ADJ", "ADV")


@dataclass(frozen=True)
class _Passage:
    text: str
    doc: Doc
    words: list[Token]
    sentences: int
    tokens: int
    sentiment: float
    zipf: list[float]
    concreteness: list[float]

    def count(self, *tags: str) -> int:
        return sum(token.pos_ in tags for token in self.doc)


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return math.fsum(listed) / len(listed) if listed else math.nan


def _depth(token: Token) -> int:
    return sum(1 for _ in token.ancestors)


# In the order in which a small cell adjusts for them: the paper's six first.
_MEASURES: tuple[tuple[str, str, str, Callable[[_Passage], float]], ...] = (
    ("characters", "length", "characters", lambda p: len(p.text)),
    ("tokens", "length", "GPT-2 tokens", lambda p: p.tokens),
    ("frequency", "frequency", "mean Zipf frequency of words", lambda p: _mean(p.zipf)),
    ("sentiment", "sentiment", "VADER compound score", lambda p: p.sentiment),
    ("emotionality", "sentiment", "absolute VADER compound score", lambda p: abs(p.sentiment)),
    ("concreteness", "concreteness", "mean concreteness of content words", lambda p: _mean(p.concreteness)),
    ("sentences", "sentences", "sentences", lambda p: p.sentences),
    ("verbs", "word classes", "main verbs", lambda p: p.count("VERB")),
    (
        "diversity",
        "diversity",
        "distinct lemmas per word",
        lambda p: len({w.lemma_.lower() for w in p.words}) / max(len(p.words), 1),
    ),
    ("parse_depth", "syntax", "mean depth of a word in the parse", lambda p: _mean(map(_depth, p.words))),
    ("names_and_numbers", "specificity", "proper nouns and numerals", lambda p: p.count("PROPN", "NUM")),
    ("punctuation", "punctuation", "punctuation marks", lambda p: sum(token.is_punct for token in p.doc)),
    ("sentence_length", "sentences", "words per sentence", lambda p: len(p.words) / max(p.sentences, 1)),
    ("modifiers", "word classes", "adjectives and adverbs", lambda p: p.count("ADJ", "ADV")),
    (
        "dependency_distance",
        "syntax",
        "mean distance from a word to its head",
        lambda p: _mean(abs(w.i - w.head.i) for w in p.words if w.head.i != w.i),
    ),
)


def measure_texts(
    texts: Sequence[str], parser: Parser, norms: Mapping[str, float] | None, progress: Progress
) -> tuple[tuple[SurfaceMeasure, ...], Floats]:
    """The measures, and a row of their values for each text: NaN where it has no word to take a mean over."""
    zipf_frequency = require("wordfreq").zipf_frequency
    vader = require("vaderSentiment.vaderSentiment").SentimentIntensityAnalyzer()
    count_tokens = gpt2_counter()
    ratings = norms or {}
    rows = []
    for batch in progress.batches("Measuring passages", texts):
        for text, doc in zip(batch, parser.parse(batch), strict=True):
            words = [token for token in doc if not (token.is_punct or token.is_space)]
            rated = (
                ratings.get(w.lower_, ratings.get(w.lemma_.lower())) for w in words if w.pos_ in _CONTENT
            )
            passage = _Passage(
                text,
                doc,
                words,
                sentences=len(sentence_spans(doc)),
                tokens=count_tokens(text),
                sentiment=vader.polarity_scores(text)["compound"],
                zipf=[zipf_frequency(word.lower_, "en") for word in words if word.is_alpha],
                concreteness=[rating for rating in rated if rating is not None],
            )
            rows.append([compute(passage) for *_, compute in _MEASURES])
    values = np.array(rows, dtype=float).reshape(len(texts), len(_MEASURES))
    measures = [SurfaceMeasure(name, family, description) for name, family, description, _ in _MEASURES]
    for index in np.flatnonzero(np.isnan(values).all(axis=0)):
        reason = "No passage has a word that it applies to."
        if measures[index].name == "concreteness" and norms is None:
            reason = "It needs word norms: give --norms a table with the columns word and concreteness."
        measures[index] = replace(measures[index], unmeasured=reason)
    return tuple(measures), values


def gpt2_counter() -> Callable[[str], int]:
    limit_hub_waits()
    try:
        path = hf_hub_download(_GPT2, "tokenizer.json")
    except Exception as error:
        raise RunStopped(
            f"Could not download the tokenizer of {_GPT2} ({error}). Check the network, and run this again."
        ) from error
    tokenizer = require("tokenizers").Tokenizer.from_file(path)
    return lambda text: len(tokenizer.encode(text))
