"""What a row of a review sheet stands for, and the sheet's columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from ablate.errors import InputError
from ablate.items.item import Item
from ablate.items.names import listed, value_key
from ablate.rewriting.outcome import Outcome
from ablate.run_info import digest

AUTHOR = "review"
SUPERSEDED = "corrected in review"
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
        return "k" + digest([self.outcome.id, self.field, self.original, self.rewrite])[:12]


def current_entries(outcome: Outcome) -> Iterator[Entry]:
    """Texts that were changed, and not by a person."""
    corrected = {attempt.field for attempt in outcome.attempts if attempt.author == AUTHOR}
    for field, text in (outcome.rewrite or {}).items():
        if text != outcome.original[field] and field not in corrected:
            yield Entry(outcome, field, text)


def superseded_entries(outcome: Outcome) -> Iterator[Entry]:
    """Texts that a correction replaced, so that their sheets can still be read."""
    return (Entry(outcome, a.field, a.rewrite) for a in outcome.attempts if SUPERSEDED in a.reasons)


class Labels:
    """The gold label as a rater sees it, and the ones that they may put in its place."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._items = {item.id: item for item in items if item.label}
        self._classes = {item.label: item.label for item in items if item.label and not item.choices}

    def shown(self, outcome: Outcome) -> str:
        item = self._items.get(outcome.id)
        return (item.version(outcome.rewrite or {}).label or "") if item else ""

    def options(self, outcome: Outcome) -> Mapping[str, str]:
        """Each as it reads with this rewrite -> as it reads in the test set."""
        item = self._items.get(outcome.id)
        if not item or item.is_pair:
            return {}
        choices = item.version(outcome.rewrite or {}).choices
        return dict(zip(choices, item.choices, strict=True)) or self._classes

    def corrected(self, outcome: Outcome, typed: str, place: str) -> str:
        """The label that a rater typed, as the test set has it. Empty if it is the old one."""
        options = self.options(outcome)
        label = options.get(typed) or {value_key(k): v for k, v in options.items()}.get(value_key(typed))
        if not label:
            raise InputError(
                f"{place}: the corrected label {listed([typed])} is none of the item's. "
                + (f"Write one of {listed(options)}, or nothing." if options else "Remove it.")
            )
        return "" if label == self._items[outcome.id].label else label
