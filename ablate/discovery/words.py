"""Which words and two-word phrases each item holds, and what they could point to."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from ablate.errors import InputError
from ablate.items.item import CONTROL, EXPERIMENTAL, Item
from ablate.items.limits import require_within

_MAX_LABELS = 100
# A sign or a line break matches as "", which ends a phrase.
_WORD = re.compile(r"(\d+(?:[.,:/]\d+)+\w*|\w+(?:['-]\w+)*)|\S|\n")


@dataclass(frozen=True)
class WordTable:
    """A labelled item has one text. A pair or a multiple-choice item has one for each alternative."""

    items: Sequence[Item]
    texts: Sequence[str]
    owner: NDArray[np.intp]
    """For each text, its item's index."""
    target: NDArray[Any]
    """For each text, its label's index, or whether it is the right alternative."""
    labels: Sequence[str]
    """Empty for pairs and choices."""
    cues: NDArray[Any]
    holds: Any
    """A sparse table of 0 and 1, with a row for each text and a column for each of `cues`."""
    clusters: NDArray[np.intp]
    """For each item."""


def word_table(items: Sequence[Item], fields: Sequence[str]) -> WordTable:
    labels: list[str] = []
    rows: list[list[tuple[str, object]]]  # each item's texts, with what each points to
    if items[0].is_pair:
        rows = [[(item.texts[CONTROL], False), (item.texts[EXPERIMENTAL], True)] for item in items]
    elif items[0].label is None:
        raise InputError("The items have no labels for words to point to. Name their column with --label.")
    # Where all items offer the same answers, those are classes.
    elif any(set(item.choices) != set(items[0].choices) for item in items):
        rows = [[(text, text == item.label) for text in dict.fromkeys(item.choices)] for item in items]
    else:
        labels = sorted({str(item.label) for item in items})
        require_within(
            len(labels), _MAX_LABELS, "labels", "The test set", "Give --label a column of classes."
        )
        if len(labels) < 2:
            raise InputError(f"Every item has the label {labels[0]!r}. Give items of two labels or more.")
        rows = [[("\n".join(item.texts[field] for field in fields), str(item.label))] for item in items]
    owner = np.repeat(np.arange(len(items)), list(map(len, rows)))
    texts, answers = zip(*chain.from_iterable(rows), strict=True)
    target = np.array(list(map(labels.index, answers)) if labels else answers)
    clusters, _ = pd.Series([item.cluster for item in items]).factorize()
    if not any(map(_words_and_phrases, texts)):
        raise InputError("The texts hold no words. Name a column of text with --text-column.")
    counter = CountVectorizer(analyzer=_words_and_phrases, binary=True, dtype=np.int32)
    holds, cues = sparse.csr_array(counter.fit_transform(texts)), counter.get_feature_names_out()
    return WordTable(items, texts, owner, target, labels, cues, holds, clusters)


def summed(rows: Any, groups: NDArray[np.intp]) -> Any:
    """The sparse sum of each group's rows."""
    return sparse.csr_array((np.ones(len(groups)), (groups, np.arange(len(groups))))) @ rows


def _words_and_phrases(text: str) -> list[str]:
    words = _WORD.findall(text.lower().replace("’", "'"))
    phrases = (f"{first} {second}" for first, second in pairwise(words) if first and second)
    return [*filter(None, words), *phrases]
