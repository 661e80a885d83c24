"""What a report is laid out from. Each view knows how to draw these, and nothing about studies."""

from collections.abc import Iterable, Sequence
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


class Table:
    """`align` has a letter for each column: `l` for words, `r` for figures."""

    def __init__(self, headers: Sequence[str], align: str, title: str = "") -> None:
        self.headers, self.align, self.title = headers, align, title
        self._parts: dict[str, list[list[str]]] = {}

    def add(self, *cells: str | int, under: str = "") -> None:
        """Rows are gathered `under` their headings. A lone heading tells nothing apart, and is left out."""
        self._parts.setdefault(under, []).append([c if isinstance(c, str) else f"{c:,}" for c in cells])

    @property
    def rows(self) -> list[list[str]]:
        """A row of one cell heads the rows below it."""
        several = len(self._parts) > 1
        return [row for name, own in self._parts.items() for row in ([[name], *own] if several else own)]


@dataclass(frozen=True)
class Diff:
    title: str
    texts: Sequence[tuple[str, str, str]] = ()
    """Field, original and rewrite."""
    notes: Sequence[str] = ()


Block = Paragraph | Note | Bullets | Table | Diff | Chart


class Section:
    """It leaves out the blocks that hold nothing, and is false if none is left."""

    def __init__(self, title: str, blocks: Iterable[Block]) -> None:
        self.title = title
        self.blocks = [b for b in blocks if all(getattr(b, p, True) for p in ("text", "entries", "rows"))]

    def __bool__(self) -> bool:
        return bool(self.blocks)
