"""The report as the API hands it out: the model, with its views attached."""

from pathlib import Path

from ablate.api.options import File
from ablate.reporting.model import Report
lazy from ablate.reporting.export import export
lazy from ablate.reporting.html import html_fragment


class ViewableReport(Report):
    """A `Report` that a notebook can show, and that can write itself to a file."""

    def export(self, path: File) -> None:
        """Writes .md, .tex, .svg, .pdf, .png, .csv or .json, as the path's suffix says."""
        export(self, Path(path))

    def _repr_html_(self) -> str:
        return html_fragment(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Report) and vars(self) == vars(other)


def viewable(report: Report) -> ViewableReport:
    return ViewableReport(**vars(report))
