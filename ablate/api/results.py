"""Commands that need no model. Each imports its own libraries, so that `report` starts quickly."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Unpack

lazy import pandas as pd

from ablate.api.options import CompareOptions, File
from ablate.errors import InputError
from ablate.reporting.model import Report
from ablate.study.run_folder import RunFolder, trial_table
lazy from ablate.items.columns import Columns
lazy from ablate.items.item_set import read_rows
lazy from ablate.items.table import Source
lazy from ablate.reporting.answer import with_answer
lazy from ablate.reporting.build import build_report
lazy from ablate.reporting.export import export as write
lazy from ablate.reporting.html import html_fragment
lazy from ablate.reviewing.ratings import read_ratings as read
lazy from ablate.reviewing.sheet import write_sheet
lazy from ablate.stats.pairing import Scores
lazy from ablate.study.round_trip import compare_run
lazy from ablate.study.settings import CompareSettings


class ViewableReport(Report):
    """A `Report` that a notebook can show, and that can write itself to a file."""

    def export(self, path: File) -> None:
        """Writes .md, .tex, .svg, .pdf, .png, .csv or .json, as the path's suffix says."""
        write(self, Path(path))

    def _repr_html_(self) -> str:
        return html_fragment(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Report) and vars(self) == vars(other)


def viewable(report: Report) -> ViewableReport:
    return ViewableReport(**vars(report))


def compare(
    trials: Source | None = None,
    *,
    run: File | None = None,
    original: Source | None = None,
    ablated: Source | None = None,
    metric: str | None = None,
    out: File | None = None,
    **options: Unpack[CompareOptions],
) -> ViewableReport:
    """Effects and verdicts from trials, whoever made them. They need `item`, `arm` and `score`.

    Or from a harness's results on the `original` and `ablated` files of a `run`, saved in the folder `out`.
    """
    settings = CompareSettings.parse(options, "")
    if trials is None and run and original is not None and ablated is not None:
        sources, folder = {"original": original, "ablated": ablated}, RunFolder(out) if out else None
        return viewable(compare_run(RunFolder(run), sources, metric, settings, folder))
    if trials is None or any(given is not None for given in (run, original, ablated, metric, out)):
        raise InputError("Give either a file of trials alone, or all of --run, --original and --ablated.")
    scores = Scores.read(trial_table(trials), settings.score, settings.chance)
    return viewable(build_report(scores, settings.margins, settings.by))


def report(folder: File, *, export: File | Sequence[File] = ()) -> ViewableReport:
    """A finished run's report, also written to each `export` file in the format of its suffix."""
    run = RunFolder(folder)
    stored = run.report()
    for path in _paths(export):
        run.refuse_own_file(path)
        write(stored, path, lambda: (run.outcomes(), run.trials()))
    return viewable(stored)


def ablated_items(folder: File, arm: str = "ablated") -> pd.DataFrame:
    """A run's ablated test set, with the input's columns. `arm` may also be `original` or a further arm."""
    run = RunFolder(folder)
    columns = Columns.parse(run.info().settings.get("columns", {}), "")
    path = next((path for path in run.path.iterdir() if path.stem == arm), None)
    if not (path and any(outcome.status == "ablated" for outcome in run.outcomes())):
        raise InputError(
            f"{run.path} holds no {arm} items. Give the folder of a `rewrite` or `run` that kept some."
        )
    return read_rows(path, columns)


def review(folder: File, *, out: File | None = None, sample: int = 50, seed: int = 0) -> Path:
    """Writes a blind sample of a run's rewrites as a spreadsheet for people to rate."""
    run = RunFolder(folder)
    path = Path(out) if out else run.path / "review.xlsx"
    write_sheet(run.outcomes(), run.items(), path, sample, seed)
    return path


def read_ratings(folder: File, sheets: File | Sequence[File]) -> ViewableReport:
    """Adds the error rate and agreement from filled review sheets to a run's report."""
    run = RunFolder(folder)
    reviewed = replace(run.report(), review=read(run.outcomes(), _paths(sheets), run.items()))
    return viewable(run.amend(with_answer(reviewed)))


def _paths(files: File | Sequence[File]) -> list[Path]:
    return [Path(files)] if isinstance(files, str | PathLike) else [Path(file) for file in files]
