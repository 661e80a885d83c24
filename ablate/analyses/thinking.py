"""What a reasoning judge's stored thinking talks about."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import filterfalse

import numpy as np
import pandas as pd
lazy from spacy.lang.en.stop_words import STOP_WORDS

from ablate.analyses.results import Thinking, ThinkingCell, WordCount
from ablate.errors import InputError
from ablate.stats.pairing import named_then_pooled
from ablate.stats.trials import read_trials, without_copies
from ablate.text.edits import words

_COMMONEST = 20
# Any trace has these, because the prompt does.
_TASK_WORD = re.compile(r"(?:answer|option|passage|scenario)s?|question|user")
_FIELD = r"(?:psycholog\w+|cognitive|neuroscien\w+|psychophysic\w+|time[- ]perception|perception)"
_SCHOLARSHIP = r"(?:research|stud(?:y|ies)|literature|experiments?|findings?|theor(?:y|ies)|evidence)"
_CITATION = re.compile(
    "|".join(
        [
            rf"\b{_FIELD},? (?:\w+ )?{_SCHOLARSHIP}\b",
            rf"\b{_SCHOLARSHIP} (?:in|on|of|from|into|about) (?:\w+ ){{0,2}}{_FIELD}",
            r"\b(?:research(?:ers)?|studies|literature|experiments|psychologists) (?:\w+ ){0,2}"
            r"(?:show[sn]?|showed|suggests?|finds?|found|indicates?|demonstrate[sd]?|says?|reports?)\b",
            rf"\b(?:according to|based on|known from) (?:the )?(?:{_FIELD} )?"
            r"(?:research|studies|literature|psychology)\b",
            r"\b(?:in|from) (?:cognitive |experimental )?(?:psychology|psychophysics|neuroscience)\b"
            r"(?! (?:class|course|lecture|exam))",
            r"\b(?:oddball|filled[- ]duration|prior[- ]entry|kappa) (?:effect|illusion|paradigm)",
            r"\b(?:attentional[- ]gate|pacemaker[- ]accumulator|scalar expectancy|storage[- ]size|"
            r"contextual[- ]change) (?:model|theory|hypothesis)",
            r"\bet al\b",
            r"(?-i:\b[A-Z][a-z]+ (?:and|&) [A-Z][a-z]+(?:, | \()(?:19|20)\d\d\b)",
            r"(?-i:\b[A-Z][a-z]+(?:'s)? \((?:19|20)\d\d\))",
        ]
    ),
    re.IGNORECASE,
)


def analyze_thinking(trials: pd.DataFrame) -> Thinking:
    read = read_trials(trials)
    rows = without_copies(read.rows.assign(thinking=read.columns.text("thinking")))
    rows = rows[rows["thinking"] != ""]
    if rows.empty:
        raise InputError(
            "These trials hold no thinking. Judge with a reasoning model whose server returns it."
        )
    cells = []
    for (judge, answers, arm), part in rows.groupby(["judge", "answers", "arm"]):
        for group, positions in named_then_pooled(part["group"], np.arange(len(part))):
            traces = part["thinking"].iloc[positions]
            about = (str(judge), group, int(part["answers"].iloc[0]) if answers else None, str(arm))
            citing, count = sum(map(cites_research, traces)), len(traces)
            cells.append(ThinkingCell(*about, count, _commonest(traces), citing, citing / count))
    return Thinking(tuple(cells))


def cites_research(trace: str) -> bool:
    return _CITATION.search(" ".join(trace.replace("*", "").split())) is not None


def _commonest(traces: Iterable[str]) -> tuple[WordCount, ...]:
    uses: Counter[str] = Counter()
    users: Counter[str] = Counter()
    for trace in traces:
        found = words(trace)
        uses.update(found)
        users.update(set(found))
    telling = (word for word in uses if len(word) > 1 and word.isalpha() and word not in STOP_WORDS)
    ranked = sorted(filterfalse(_TASK_WORD.fullmatch, telling), key=lambda word: (-uses[word], word))
    return tuple(WordCount(word, uses[word], users[word]) for word in ranked[:_COMMONEST])
