"""The report as one page that needs no network, and as a notebook's output."""

from collections.abc import Sequence
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
lazy import pandas as pd

from ablate.reporting.analysis_sections import analysis_sections
from ablate.reporting.figure import Figure, figure
from ablate.reporting.methods import methods
from ablate.reporting.model import Report
from ablate.reporting.panels import Chart
from ablate.reporting.safe_text import visible
from ablate.reporting.sections import details, remaining_cells, summary, title
from ablate.reporting.selection import judges
from ablate.reporting.tables import chart_blocks
from ablate.reporting.word_diff import excerpt
from ablate.reporting.wording import listed, short_names
from ablate.rewriting.outcome import Outcome
lazy from ablate.reporting.page_data import page_data


def html_page(report: Report, outcomes: Sequence[Outcome], trials: pd.DataFrame | None) -> str:
    """It opens with the answer, the question and the figure. What became of the items comes after."""
    answer, *sections = summary(report)
    charts = (block for section in sections for block in section.blocks if isinstance(block, Chart))
    return _render(
        "page.html",
        title=title(report),
        answer=answer.blocks,
        questions=report.run.questions if report.run and report.run.task != "likelihood" else {},
        judges=listed(list(short_names(judges(report.effects)).values()), 3) if report.run else "",
        chart=next(charts, None),
        summary=sorted(sections, key=lambda section: section.title == "Items"),
        analyses=analysis_sections(report, full=True),
        details=[*details(report), *remaining_cells(report)],
        methods=methods(report),
        signature=report.signature,
        data=page_data(report, outcomes, trials),
    )


def html_fragment(report: Report) -> str:
    sections = [*summary(report), *analysis_sections(report, full=False)]
    return _render("notebook.html", sections=sections, signature=report.signature)


def svg(shapes: Figure) -> str:
    return _render("figure.svg", figure=shapes)


def _render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("ablate.reporting"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: visible(value) if type(value) is str else value,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.globals |= {
        "kind": lambda block: type(block).__name__,
        "drawn": lambda chart, narrow=False: Markup(svg(figure(chart, narrow=narrow))),
        "chart_blocks": chart_blocks,
        "excerpt": excerpt,
    }
    return environment
