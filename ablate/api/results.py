"""Commands that need no model. Each imports its own libraries, so that `report` starts quickly."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from ablate.api.options import CompareOptions, File
from ablate.api.viewable import ViewableReport, viewable
from ablate.errors import InputError
from ablate.study.run_folder import RunFolder, trial_table

if TYPE_CHECKING:
    from ablate.items.table import Source


def compare(trials: "Source", **options: Unpack[CompareOptions]) -> ViewableReport:
    """Effects and verdicts from trials, whoever made them. They need `item`, `arm` and `score`."""
    from ablate.reporting.build import build_report
    from ablate.stats.compare import compare_scores
    from ablate.stats.pairing import Scores
    from ablate.stats.trials import read_trials
    from ablate.study.settings import CompareSettings

    settings = CompareSettings.parse(options, "")
    table = trial_table(trials, ["item", "arm", "score"])
    scores = Scores(read_trials(table, settings.score, settings.chance))
    comparison = compare_scores(scores, **settings.model_dump(exclude={"score", "chance"}))
    return viewable(build_report(comparison, scores=scores))


def report(folder: File, *, export: File | Sequence[File] = ()) -> ViewableReport:
    """A finished run's report, also written to each `export` file in the format of its suffix."""
    run = RunFolder(Path(folder))
    stored = run.report()
    for path in _paths(export):
        from ablate.reporting.export import export as write

        run.refuse_own_file(path)
        write(stored, path)
    return viewable(stored)


def review(folder: File, *, out: File | None = None, sample: int = 50, seed: int = 0) -> Path:
    """Writes a blind sample of a run's rewrites as a spreadsheet for people to rate."""
    from ablate.reviewing.sheet import write_sheet

    run = RunFolder(Path(folder))
    outcomes = run.outcomes()
    path = Path(out) if out else run.path / "review.xlsx"
    if path.exists():
        raise InputError(f"{path} exists and may hold ratings. Name another file with --out.")
    labels = {item.id: item.label for item in run.items() if item.label}
    write_sheet(outcomes, labels, path, sample=sample, seed=seed)
    return path


def read_ratings(folder: File, sheets: File | Sequence[File]) -> ViewableReport:
    """Adds the error rate and agreement from filled review sheets to a run's report."""
    from ablate.reporting.answer import with_answer
    from ablate.reviewing.ratings import read_ratings as read

    run = RunFolder(Path(folder))
    reviewed = replace(run.report(), review=read(run.outcomes(), _paths(sheets)))
    return viewable(run.amend(with_answer(reviewed)))


def _paths(files: File | Sequence[File]) -> list[Path]:
    return [Path(files)] if isinstance(files, str | PathLike) else [Path(file) for file in files]
