"""The report as one page that needs no network, and as a notebook's output."""

from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
lazy import pandas as pd

from ablate.reporting.analysis_sections import analysis_sections
from ablate.reporting.details import details
from ablate.reporting.figure import Figure
from ablate.reporting.methods import methods
from ablate.reporting.model import Report
from ablate.reporting.panels import Chart
from ablate.reporting.safe_text import visible
from ablate.reporting.summary import summary, title
from ablate.reporting.tables import without_charts
from ablate.reporting.word_diff import excerpt
from ablate.reporting.wording import joined, judge_names
from ablate.rewriting.outcome import Outcome
lazy from ablate.reporting.page_data import page_data


def html_page(report: Report, outcomes: Sequence[Outcome], trials: pd.DataFrame | None) -> str:
    """It opens with the answer, the question and the figure. What became of the items comes after."""
    answer, *sections = summary(report)
    charts = (block for section in sections for block in section.blocks if isinstance(block, Chart))
    return _TEMPLATES.get_template("page.html").render(
        title=title(report),
        answer=answer.blocks,
        questions=report.run.questions if report.run and report.run.task != "likelihood" else {},
        judges=joined(list(judge_names(report).values()), 3) if report.run else "",
        chart=next(charts, None),
        summary=sorted(sections, key=lambda section: section.title == "Items"),
        analyses=analysis_sections(report, full=True),
        details=details(report),
        methods=methods(report),
        signature=report.signature,
        data=page_data(report, outcomes, trials),
    )


def html_fragment(report: Report) -> str:
    sections = [*summary(report), *analysis_sections(report, full=False)]
    return _TEMPLATES.get_template("notebook.html").render(sections=sections, signature=report.signature)


def svg(shapes: Figure) -> str:
    return _TEMPLATES.get_template("figure.svg").render(figure=shapes)


_TEMPLATES = Environment(
    loader=PackageLoader("ablate.reporting"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: visible(value) if type(value) is str else value,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
_TEMPLATES.globals |= {
    "kind": lambda block: type(block).__name__,
    "drawn": lambda chart, narrow=False: Markup(svg(Figure(chart, narrow=narrow))),
    "without_charts": without_charts,
    "excerpt": excerpt,
}
