"""What a report is laid out from. Each view knows how to draw these, and nothing about studies."""

from collections.abc import Sequence
from dataclasses import dataclass

from ablate.reporting.panels import Chart


@dataclass(frozen=True)
class Paragraph:
    text: str
    lead: bool = False


@dataclass(frozen=True)
class Note:
    """Small print."""

    text: str


@dataclass(frozen=True)
class Bullets:
    entries: Sequence[str]


@dataclass(frozen=True)
class TableBlock:
    headers: Sequence[str]
    align: str
    """A letter for each column: `l` for words, `r` for figures."""
    rows: Sequence[Sequence[str]]
    """A row of one cell heads the rows below it."""
    title: str = ""


@dataclass(frozen=True)
class Diff:
    title: str
    texts: Sequence[tuple[str, str, str]]
    """Field, original and rewrite."""
    notes: Sequence[str] = ()


Block = Paragraph | Note | Bullets | TableBlock | Diff | Chart


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]
