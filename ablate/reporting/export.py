"""A report as a file, in the format that its suffix names."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import BytesIO
from pathlib import Path

lazy import matplotlib
lazy import pandas as pd
lazy from matplotlib.figure import Figure as Canvas

from ablate.errors import InputError
from ablate.new_files import write_new
from ablate.places import cache_folder
from ablate.reporting.figure import Figure
from ablate.reporting.html import html_page, svg
from ablate.reporting.latex import latex
from ablate.reporting.markdown import markdown
from ablate.reporting.model import Report
from ablate.reporting.panels import overview
from ablate.reporting.safe_text import for_spreadsheet
from ablate.rewriting.outcome import Outcome

type _Items = tuple[Sequence[Outcome], pd.DataFrame | None]

_POINTS_AN_INCH = 72
_ALIGNMENTS = {"start": "left", "middle": "center", "end": "right"}


def export(report: Report, path: Path, items: Callable[[], _Items] | None = None) -> None:
    """`items` reads a run's outcomes and trials, which only the page needs."""
    formats: dict[str, Callable[[], str | bytes]] = {
        ".md": lambda: markdown(report),
        ".tex": lambda: latex(report),
        ".svg": lambda: svg(_figure(report)),
        ".pdf": lambda: _painted(_figure(report), "pdf"),
        ".png": lambda: _painted(_figure(report), "png"),
        ".csv": lambda: for_spreadsheet(_judged(report).to_frame()).to_csv(
            index=False, lineterminator="\r\n"
        ),
        ".json": lambda: report.to_json() + "\n",
        **({".html": lambda: html_page(report, *items())} if items else {}),
    }
    if not (make := formats.get(path.suffix.lower())):
        raise InputError(f"Can't export to {path}. Give it one of these endings: {', '.join(formats)}.")
    made = make()
    content = made.encode() if isinstance(made, str) else made
    write_new(path, content, lambda old: _receipt(old).exists())
    with suppress(OSError):  # without a receipt, the file is only never replaced
        _receipt(content).parent.mkdir(parents=True, exist_ok=True)
        _receipt(content).touch()


def _receipt(content: bytes) -> Path:
    """An empty file in the cache, which shows that we exported these very bytes."""
    return cache_folder() / "exports" / hashlib.sha256(content).hexdigest()


def _judged(report: Report) -> Report:
    if not report.effects:
        raise InputError("Nothing was judged in this run, so it has no effects. Export .md, .tex or .json.")
    return report


def _figure(report: Report) -> Figure:
    return Figure(overview(_judged(report)))


def _painted(shapes: Figure, kind: str) -> bytes:
    canvas = Canvas(figsize=(shapes.width / _POINTS_AN_INCH, shapes.height / _POINTS_AN_INCH))
    axes = canvas.add_axes((0, 0, 1, 1), xlim=(0, shapes.width), ylim=(shapes.height, 0))
    axes.set_axis_off()
    for line in shapes.lines:
        dashes = (0, (4, 3)) if line.dashed else "-"
        axes.plot((line.x1, line.x2), (line.y1, line.y2), color=line.colour, lw=line.width, ls=dashes)
    for dot in shapes.dots:
        axes.plot(dot.x, dot.y, "o", ms=2 * dot.radius, mec=dot.colour, mfc=dot.fill, mew=1.4)
    for label in shapes.labels:
        font = {"size": label.size, "weight": "bold" if label.bold else "normal", "color": label.colour}
        side = _ALIGNMENTS[label.anchor]
        axes.text(label.x, label.y, label.text, font, ha=side, parse_math=False, usetex=False)
    file = BytesIO()
    with matplotlib.rc_context({"pdf.fonttype": 42}):  # journals refuse Type 3 fonts
        canvas.savefig(file, format=kind, dpi=200)
    return file.getvalue()
