"""The paper's other analyses, each added to a finished run's report."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from ablate.analyses import confounds, humans, thinking
from ablate.analyses.survey import survey_lists
from ablate.api.options import File
from ablate.api.results import ViewableReport, viewable
from ablate.errors import InputError
from ablate.items.table import Source
from ablate.judging.plan import illusion_of
from ablate.new_files import write_table
from ablate.progress import SILENT, Progress
from ablate.reporting.safe_text import for_spreadsheet
from ablate.study.run_folder import RunFolder, trial_table
from ablate.text.parser import Parser


def analyze_confounds(
    folder: File, *, norms: File | None = None, progress: Progress = SILENT
) -> ViewableReport:
    """The effect adjusted for surface differences between the sides. `norms` holds concreteness ratings."""
    run, trials = _judged(folder)
    texts = {"original": {item.id: item.texts for item in run.items()}}
    for outcome in run.outcomes():
        if outcome.kept and outcome.rewrite:
            texts.setdefault(outcome.arm, {})[outcome.id] = outcome.rewrite
    parser = Parser(run.info().settings.get("spacy"), progress)
    report, ratings = run.report(), Path(norms) if norms else None
    found = confounds.analyze_confounds(trials, texts, parser, ratings, progress, report.score)
    return viewable(run.amend(replace(report, confounds=found)))


def survey(folder: File, *, out: File | None = None, lists: int | None = None, seed: int = 0) -> pd.DataFrame:
    """Counterbalanced lists of the run's original pairs and questions, for a survey tool."""
    run, _ = _judged(folder)
    info, items = run.info(), run.items()
    if info.task != "choice":
        raise InputError(f"A survey needs a run that chose between pairs, and {run.path} holds another kind.")
    if info.settings["question"]:
        questions = {item.group: dict(info.questions) for item in items}
    else:
        items, questions = [replace(item, group=illusion_of(item)) for item in items], {}
        for name, wording in info.questions.items():
            illusion, perspective = name.rsplit(", ", 1)
            questions.setdefault(illusion, {})[perspective] = wording
    frame = survey_lists(items, questions, lists, seed)
    if out:
        write_table(frame if Path(out).suffix.lower() == ".jsonl" else for_spreadsheet(frame), Path(out))
    return frame


def analyze_humans(folder: File, trials: Source) -> ViewableReport:
    """People's `trials` and the run's judges in one mixed-effects logistic model."""
    run, own = _judged(folder)
    found = humans.analyze_humans(own, trial_table(trials, ["item", "participant"]))
    return viewable(run.amend(replace(run.report(), humans=found)))


def analyze_thinking(folder: File) -> ViewableReport:
    """The commonest words in the judges' stored thinking."""
    run, trials = _judged(folder)
    return viewable(run.amend(replace(run.report(), thinking=thinking.analyze_thinking(trials))))


def _judged(folder: File) -> tuple[RunFolder, pd.DataFrame]:
    run = RunFolder(folder)
    run.report()
    trials = run.trials()
    if trials is None:
        raise InputError(f"{run.path} holds no trials. Give the folder of a `run` or a `judge`.")
    return run, trials
