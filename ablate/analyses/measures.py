"""Surface measures of a passage, any of which a judge might go by in place of its content."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean

import pandas as pd
lazy from huggingface_hub import hf_hub_download
lazy from spacy.tokens import Doc

from ablate.analyses.extra import require
from ablate.analyses.results import SurfaceMeasure
from ablate.errors import RunStopped
from ablate.items.numbers import parse_numbers
from ablate.items.table import read_table
from ablate.progress import Progress
from ablate.text.parser import Parser, sentence_spans
lazy from ablate.models.local.files import limit_hub_waits

_GPT2 = "openai-community/gpt2"
_CONTENT = ("NOUN", "VERB", "ADJ", "ADV")
_NO_NORMS = "It needs word norms: give --norms a table with the columns word and concreteness."
# Ours, then the headers that Brysbaert et al. (2014) and the Glasgow Norms use.
_NORM_HEADERS = (("word", "concreteness"), ("Word", "Conc.M"), ("Words", "CNC"))


def measure_texts(
    texts: Sequence[str], parser: Parser, norms: Mapping[str, float] | None, progress: Progress
) -> tuple[tuple[SurfaceMeasure, ...], pd.DataFrame]:
    """The measures, and a row of their values for each text: NaN where it has no word to take a mean over."""
    zipf = require("wordfreq").zipf_frequency
    vader = require("vaderSentiment.vaderSentiment").SentimentIntensityAnalyzer()
    count_tokens, rating = gpt2_counter(), (norms or {}).get

    def measure(text: str, doc: Doc) -> Iterator[tuple[str, str, str, float]]:
        """Each one's name, family, description and value. A small cell adjusts for them in this order."""
        words = [token for token in doc if not (token.is_punct or token.is_space)]
        sentences, tags = len(sentence_spans(doc)), Counter(token.pos_ for token in doc)
        frequency = _mean(zipf(w.lower_, "en") for w in words if w.is_alpha)
        sentiment = vader.polarity_scores(text)["compound"]
        rated = _mean(rating(w.lower_, rating(w.lemma_.lower())) for w in words if w.pos_ in _CONTENT)
        lemmas = {w.lemma_.lower() for w in words}
        depth = _mean(len(list(w.ancestors)) for w in words)
        distance = _mean(abs(w.i - w.head.i) for w in words if w.head.i != w.i)
        # The paper's six come first.
        yield "characters", "length", "characters", len(text)
        yield "tokens", "length", "GPT-2 tokens", count_tokens(text)
        yield "frequency", "frequency", "mean Zipf frequency of words", frequency
        yield "sentiment", "sentiment", "VADER compound score", sentiment
        yield "emotionality", "sentiment", "absolute VADER compound score", abs(sentiment)
        yield "concreteness", "concreteness", "mean concreteness of content words", rated
        yield "sentences", "sentences", "sentences", sentences
        yield "verbs", "word classes", "main verbs", tags["VERB"]
        yield "diversity", "diversity", "distinct lemmas per word", len(lemmas) / max(len(words), 1)
        yield "parse_depth", "syntax", "mean depth of a word in the parse", depth
        yield "names_and_numbers", "specificity", "proper nouns and numerals", tags["PROPN"] + tags["NUM"]
        yield "punctuation", "punctuation", "punctuation marks", sum(token.is_punct for token in doc)
        yield "sentence_length", "sentences", "words per sentence", len(words) / max(sentences, 1)
        yield "modifiers", "word classes", "adjectives and adverbs", tags["ADJ"] + tags["ADV"]
        yield "dependency_distance", "syntax", "mean distance from a word to its head", distance

    values: dict[SurfaceMeasure, list[float]] = defaultdict(list)
    for batch in progress.batches("Measuring passages", texts):
        for text, doc in zip(batch, parser.parse(batch), strict=True):
            for name, family, description, value in measure(text, doc):
                values[SurfaceMeasure(name, family, description)].append(value)
    table = pd.DataFrame({m.name: own for m, own in values.items()}, pd.Index(texts), dtype=float)
    why = dict.fromkeys(table.columns[table.isna().all()], "No passage has a word that it applies to.")
    if norms is None:
        why["concreteness"] = _NO_NORMS
    return tuple(replace(m, unmeasured=why.get(m.name)) for m in values), table.drop(columns=list(why))


def _mean(values: Iterable[float | None]) -> float:
    return fmean([value for value in values if value is not None] or [math.nan])


def read_norms(path: Path) -> dict[str, float]:
    """Lower-case word -> rating."""
    table = read_table(path, _NORM_HEADERS)
    word, rating = next(names for names in _NORM_HEADERS if all(map(table.column, names)))
    words = table.keys(word).str.lower()
    # A second header row, as in the Glasgow Norms, has no word.
    ratings = parse_numbers(table.frame[table.require(rating)].where(words != "", ""), table.place).dropna()
    return dict(zip(words[ratings.index], ratings, strict=True))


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
