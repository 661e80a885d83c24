"""What a row of a review sheet stands for, and the sheet's columns."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ablate.rewriting.outcome import Outcome

AUTHOR = "review"
SUPERSEDED = "corrected in review"
FULLY_ABLATED_ARM = "ablated"
"""Other arms keep some cues on purpose."""
LABEL_LOST = "the label no longer holds"


class Column(StrEnum):
    """In the order of the sheet."""

    KEY = "key"
    ORIGINAL = "original"
    REWRITE = "rewrite"
    CONTEXT = "rest of the item"
    FAITHFUL = "faithful"
    CUES_GONE = "cues gone"
    LABEL = "label"
    LABEL_HOLDS = "label holds"
    OPTIONS = "possible labels"
    NEW_LABEL = "corrected label"
    CORRECTION = "corrected rewrite"
    COMMENT = "comment"


QUESTIONS = (Column.FAITHFUL, Column.CUES_GONE, Column.LABEL_HOLDS)


def confirms_need(reasons: Sequence[str]) -> bool:
    """Whether raters found the rewrite right, but its gold answer lost."""
    return bool(reasons) and all(reason.startswith(f"vetoed in review: {LABEL_LOST}") for reason in reasons)


@dataclass(frozen=True)
class Entry:
    """One rewritten text of an item."""

    outcome: Outcome
    field: str
    rewrite: str

    @property
    def original(self) -> str:
        return self.outcome.original[self.field]

    @property
    def where(self) -> tuple[str, str]:
        return self.outcome.id, self.outcome.arm

    @property
    def key(self) -> str:
        """Tells a rater nothing, and fits only this very rewrite. With its letter, it is no number."""
        content = json.dumps([self.outcome.id, self.field, self.original, self.rewrite])
        return "k" + hashlib.sha256(content.encode()).hexdigest()[:12]


def current_entries(outcome: Outcome) -> Iterator[Entry]:
    """Texts that were changed, and not by a person."""
    corrected = {attempt.field for attempt in outcome.attempts if attempt.author == AUTHOR}
    for field, text in (outcome.rewrite or {}).items():
        if text != outcome.original[field] and field not in corrected:
            yield Entry(outcome, field, text)


def superseded_entries(outcome: Outcome) -> Iterator[Entry]:
    """Texts that a correction replaced, so that their sheets can still be read."""
    return (Entry(outcome, a.field, a.rewrite) for a in outcome.attempts if SUPERSEDED in a.reasons)
