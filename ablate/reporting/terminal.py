"""The report in a terminal. All text goes through `Text`, so that none is read as markup."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from ablate.reporting.analysis_sections import analysis_sections
from ablate.reporting.blocks import Block, Bullets, Diff, Note, Paragraph, TableBlock
from ablate.reporting.model import Report
from ablate.reporting.panels import Chart
from ablate.reporting.safe_text import visible
from ablate.reporting.sections import details, example_sections, remaining_cells, summary
from ablate.reporting.terminal_chart import VERDICT_STYLES, TerminalChart
from ablate.reporting.terminal_text import Grid, Wrapped
from ablate.reporting.word_diff import excerpt
from ablate.reporting.wording import counted, shortened

_MARKS = {"kept": ("{}", ""), "removed": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green")}


def render(report: Report, *, full: bool = False, examples: bool = False) -> RenderableType:
    sections = [*summary(report), *analysis_sections(report, full=full)]
    if examples or full:
        # They show what was done to the items, so they follow the funnel.
        sections[2:2] = example_sections(report)
    if full:
        sections += [*details(report), *remaining_cells(report)]
    parts: list[RenderableType] = []
    for section in sections:
        parts += [Text(section.title, "bold underline")] if section.title else []
        for index, block in enumerate(section.blocks):
            parts += [Text()] if index and isinstance(block, TableBlock) else []
            parts += _draw(block)
        parts.append(Text())
    parts += [Wrapped(Text(visible(line), "dim")) for line in _spending(report)]
    return Group(*parts, Wrapped(Text(visible(report.signature), "dim")))


def _draw(block: Block) -> Iterator[RenderableType]:
    match block:
        case Paragraph(text, lead):
            yield Wrapped(Text(visible(text), "bold" if lead else ""))
        case Note(text):
            yield Wrapped(Text(visible(text), "dim"))
        case Bullets(entries):
            yield from (Wrapped(Text(visible(entry)), Text("! ", "bold yellow")) for entry in entries)
        case TableBlock():
            yield from _table(block)
        case Diff():
            yield from _diff(block)
        case Chart():
            yield TerminalChart(block)


def _table(block: TableBlock) -> Iterator[RenderableType]:
    def cell(header: str, text: str) -> Text:
        return Text(visible(text), VERDICT_STYLES.get(text.split(",")[0], "") if header == "verdict" else "")

    if block.title:
        yield Wrapped(Text(visible(block.title), "bold"))
    rows = [
        [*map(cell, block.headers, row, strict=False)]
        if len(row) > 1
        else [Text(visible(row[0]), "italic dim")]
        for row in block.rows
    ]
    yield Grid([[Text(header, "dim") for header in block.headers], *rows], block.align)


def _diff(block: Diff) -> Iterator[RenderableType]:
    yield Wrapped(Text(visible(block.title), "bold"))
    width = min(max((len(field) for field, _, _ in block.texts), default=0), 20)
    for field, original, rewrite in block.texts:
        text = Text()
        for kind, stretch in excerpt(original, rewrite):
            mark, style = _MARKS[kind]
            text.append(mark.format(visible(stretch)), style)
        yield Wrapped(text, Text(f"  {visible(shortened(field, width)).ljust(width)}  ", "dim"))
    yield from (Wrapped(Text(visible(note), "yellow"), Text("  ")) for note in block.notes)


def _spending(report: Report) -> Iterator[str]:
    models = report.spending
    if not models:
        return
    identities = {model.name: model.identity or {} for model in report.run.models} if report.run else {}
    paid = [m for m in models if not str(identities.get(m.model, {}).get("model", m.model)).startswith("hf:")]
    calls, cached = sum(model.calls for model in models), sum(model.cached for model in models)
    line = f"Spent: {counted(calls, 'model call')}"
    if tokens := sum(model.input_tokens + model.output_tokens for model in models):
        line += f", {counted(tokens, 'token')}"
    costs = [model.cost for model in models if model.cost is not None]
    unpriced = [m for m in paid if m.calls and m.cost is None and m.input_tokens]
    if costs:
        line += f", ${sum(costs):,.{2 if sum(costs) >= 0.1 else 4}f}"
    if unpriced:
        line += f", price unknown for {counted(len(unpriced), 'model')}"
    yield f"{line}; {counted(cached, 'answer')} came from the cache."
    yield from (f"{model.model}: {note}" for model in models for note in model.notes)
