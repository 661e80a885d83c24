"""The methods paragraph and the tables, for `\\input` into a paper. They need no package."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import batched

from ablate.reporting.analysis_sections import analysis_sections
from ablate.reporting.blocks import Note, Section, Table
from ablate.reporting.details import bias_sections
from ablate.reporting.methods import methods
from ablate.reporting.model import Report
from ablate.reporting.safe_text import visible
from ablate.reporting.summary import summary
from ablate.reporting.tables import without_charts

_ROWS_A_PAGE = 45
_ESCAPES = {
    **{character: f"\\{character}" for character in "&%#_{}"},
    **{character: f"{{{character}}}" for character in "[]*`"},
    "$": r"\ensuremath{\$}",
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "\n": " ",
    "\t": " ",
}
_IN_EVERY_FONT = "ßæÆøØœŒłŁ‘’“”–—…"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0308\u030a\u030c\u0327"
# pdfLaTeX stops at a character that its fonts lack, so it gets the code point instead.
_PREAMBLE = r"\providecommand{\ablatechar}[2]{\ifdefined\Umathchar#1\else{[}U+#2{]}\fi}"


def latex(report: Report) -> str:
    parts = [f"% {_text(report.signature)}\n{_PREAMBLE}", f"\\paragraph{{Methods.}} {_text(methods(report))}"]
    for section in (*summary(report), *bias_sections(report), *analysis_sections(report, full=False)):
        parts += _tables(section)
    return "\n\n".join(parts) + "\n"


def _text(text: str) -> str:
    return "".join(map(_character, unicodedata.normalize("NFC", visible(text)))).replace("--", "-{}-")


def _character(character: str) -> str:
    if character.isascii() or character in _IN_EVERY_FONT:
        return _ESCAPES.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    if ord(character) < 0x180 and parts[0].isascii() and parts[-1] in _ACCENTS:
        return character
    return f"\\ablatechar{{{character}}}{{{ord(character):04X}}}"


def _tables(section: Section) -> Iterator[str]:
    """The notes that follow a table become its caption."""
    notes: dict[Table, list[str]] = {}
    for block in without_charts(section.blocks):
        if isinstance(block, Table):
            notes[block] = []
        elif isinstance(block, Note) and notes:
            notes[next(reversed(notes))].append(block.text)
    for table, own in notes.items():
        title = f"{section.title}{': ' * bool(table.title)}{table.title}".rstrip(".") + "."
        for page, rows in enumerate(batched(table.rows, _ROWS_A_PAGE, strict=False)):
            yield _float(table, rows, f"{title} Continued." if page else " ".join([title, *own]))


def _float(table: Table, rows: Sequence[Sequence[str]], caption: str) -> str:
    def line(row: Sequence[str]) -> str:
        if len(row) == 1:
            return f"\\multicolumn{{{len(table.align)}}}{{l}}{{\\emph{{{_text(row[0])}}}}} \\\\"
        cells = (
            re.sub(r"-(?=\d)", "$-$", _text(cell)) if align == "r" else _text(cell)
            for cell, align in zip(row, table.align, strict=True)
        )
        return " & ".join(cells) + r" \\"

    body = "\n".join([r"\hline", line(table.headers), r"\hline", *map(line, rows), r"\hline"])
    return rf"""\begin{{table*}}[tp]
\footnotesize\setlength{{\tabcolsep}}{{3pt}}
\makebox[\linewidth]{{\begin{{tabular}}{{{table.align}}}
{body}
\end{{tabular}}}}
\caption{{{_text(caption)}}}
\end{{table*}}"""
