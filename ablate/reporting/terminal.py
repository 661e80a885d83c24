"""The report in a terminal. All text goes through `Text`, so that none is read as markup."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderableType
from rich.text import Text

from ablate.reporting.analysis_sections import analysis_sections
from ablate.reporting.blocks import Block, Bullets, Diff, Note, Paragraph, Section, Table
from ablate.reporting.details import details, example_sections
from ablate.reporting.model import Report
from ablate.reporting.numerals import counted
from ablate.reporting.panels import Chart
from ablate.reporting.safe_text import visible
from ablate.reporting.summary import summary
from ablate.reporting.terminal_chart import TerminalChart
from ablate.reporting.terminal_text import Screen
from ablate.reporting.word_diff import excerpt
from ablate.reporting.wording import shortened

_MARKS = {"kept": ("{}", ""), "removed": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green")}


def render(report: Report, *, full: bool = False, examples: bool = False) -> RenderableType:
    sections = [*summary(report), *analysis_sections(report, full=full)]
    if examples or full:
        # They show what was done to the items, so they follow the funnel.
        sections[2:2] = example_sections(report)
    sections += details(report) if full else []
    return _Sections([*sections, Section("", map(Note, [*_spending(report), report.signature]))])


@dataclass(frozen=True)
class _Sections:
    sections: list[Section]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        for number, section in enumerate(self.sections):
            yield from [Text()] if number else []
            yield from [Text(section.title, "bold underline")] if section.title else []
            for index, block in enumerate(section.blocks):
                yield from [Text()] if index and isinstance(block, Table) else []
                yield from _draw(block, Screen(console, options))


def _draw(block: Block, screen: Screen) -> Iterator[Text]:
    match block:
        case Paragraph(text, lead):
            yield from screen.prose(text, "bold" if lead else "")
        case Note(text):
            yield from screen.prose(text, "dim")
        case Bullets(entries):
            for entry in entries:
                yield from screen.prose(entry, prefix=("! ", "bold yellow"))
        case Table():
            yield from screen.table(block)
        case Diff():
            yield from _diff(block, screen)
        case Chart():
            yield from TerminalChart(block, screen).lines()


def _diff(block: Diff, screen: Screen) -> Iterator[Text]:
    yield from screen.prose(block.title, "bold")
    width = min(max((len(field) for field, _, _ in block.texts), default=0), 20)
    for field, original, rewrite in block.texts:
        text = Text()
        for kind, stretch in excerpt(original, rewrite):
            mark, style = _MARKS[kind]
            text.append(mark.format(visible(stretch)), style)
        yield from screen.prose(text, prefix=(f"  {visible(shortened(field, width)).ljust(width)}  ", "dim"))
    yield from (line for note in block.notes for line in screen.prose(note, "yellow", ("  ", "")))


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
