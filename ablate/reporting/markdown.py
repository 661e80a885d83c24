"""The whole report as Markdown."""

import re
from collections.abc import Iterator, Sequence

from ablate.reporting.analysis_sections import analysis_sections
from ablate.reporting.blocks import Block, Bullets, Diff, Note, Paragraph, Section, Table
from ablate.reporting.details import details, example_sections
from ablate.reporting.methods import methods
from ablate.reporting.model import Report
from ablate.reporting.safe_text import visible
from ablate.reporting.summary import summary, title
from ablate.reporting.tables import without_charts
from ablate.reporting.word_diff import excerpt

# A bracket starts a link only with what follows it, so intervals can stay readable in the source.
_SPECIAL = re.compile(r"[\\`*_<>|#~&$^@]|(?<=\])[(\[:]|(?<=:)/|(?<=www)\.")
_TAGS = {"kept": "{}", "removed": "<del>{}</del>", "added": "<ins>{}</ins>"}


def markdown(report: Report) -> str:
    sections = [*summary(report), *analysis_sections(report, full=True), *example_sections(report)]
    sections += [*details(report), Section("Methods", [Paragraph(methods(report))])]
    parts = [f"# {_text(title(report))}"]
    for section in sections:
        parts += [f"## {section.title}"] if section.title else []
        parts += [part for block in without_charts(section.blocks) for part in _draw(block)]
    return "\n\n".join([*parts, _text(report.signature)]) + "\n"


def _text(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", visible(text).replace("\n", " "))


def _draw(block: Block) -> Iterator[str]:
    match block:
        case Paragraph(text, lead):
            yield f"**{_text(text)}**" if lead else _text(text)
        case Note(text):
            yield _text(text)
        case Bullets(entries):
            yield "\n".join(f"- {_text(entry)}" for entry in entries)
        case Table():
            yield from _table(block)
        case Diff():
            yield f"### {_text(block.title)}"
            for field, original, rewrite in block.texts:
                marked = "".join(_TAGS[kind].format(_text(text)) for kind, text in excerpt(original, rewrite))
                yield f"> {_text(field)}: {marked}"
            yield from map(_text, block.notes)


def _table(table: Table) -> Iterator[str]:
    def line(cells: Sequence[str]) -> str:
        return f"| {' | '.join([*cells, *[''] * (len(table.headers) - len(cells))])} |"

    if table.title:
        yield f"### {_text(table.title)}"
    rule = ["---:" if align == "r" else "---" for align in table.align]
    rows = [[f"*{_text(row[0].strip())}*"] if len(row) == 1 else [*map(_text, row)] for row in table.rows]
    yield "\n".join(map(line, [[*map(_text, table.headers)], rule, *rows]))
