"""`run`, its two halves, and the demo."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any, Unpack

from ablate.api.options import StudyOptions
from ablate.api.results import ViewableReport, viewable
from ablate.errors import InputError
from ablate.items.item_set import read_items
from ablate.items.table import Source
from ablate.progress import SILENT, Progress
from ablate.scenarios.generate import bundled_pairs
from ablate.stats.results import FORMER_SCORE
from ablate.study.dry_run import DryRun, dry_run
from ablate.study.pipeline import run_study
from ablate.study.run_folder import RunFolder
from ablate.study.settings import Study, read_study
from ablate.study.setup import Command, Setup

DEMO_JUDGE = "hf:google/flan-t5-base"
DEMO_QUESTION = "Which diner is more satisfied?"


def run(source: Source, *, progress: Progress = SILENT, **options: Unpack[StudyOptions]) -> ViewableReport:
    """The whole study, on a test set or a `study.toml`, whose settings `options` override."""
    return viewable(run_study(set_up("run", source, options, progress)))


def rewrite(
    source: Source, *, progress: Progress = SILENT, **options: Unpack[StudyOptions]
) -> ViewableReport:
    """Writes the ablated test set to the folder `out`."""
    return viewable(run_study(set_up("rewrite", source, options, progress, saved=True)))


def judge(source: Source, *, progress: Progress = SILENT, **options: Unpack[StudyOptions]) -> ViewableReport:
    """Measures the effect on a test set as it is."""
    return viewable(run_study(set_up("judge", source, options, progress)))


def demo(*, progress: Progress = SILENT, **options: Unpack[StudyOptions]) -> ViewableReport:
    """A small study on bundled, model-written pairs."""
    # The rules could rewrite all these sentences, and the demo is to show the LLM at work.
    llm_only = options.get("rewriter") != "rules"
    defaults = {"judge": DEMO_JUDGE, "question": DEMO_QUESTION, "llm_only": llm_only}
    setup = set_up("run", bundled_pairs("demo"), defaults | dict(options), progress)
    setup.item_set = replace(setup.item_set, name="the demo's model-written pairs")
    return viewable(run_study(setup))


def estimate(
    source: Source, command: Command = "run", *, progress: Progress = SILENT, **options: Unpack[StudyOptions]
) -> DryRun:
    """The calls, tokens and price that `command` would need, less what is cached."""
    return dry_run(set_up(command, source, options, progress))


def set_up(
    command: Command, source: Source, options: Mapping[str, Any], progress: Progress, *, saved: bool = False
) -> Setup:
    """A run that is to be `saved` must name its folder."""
    values = {"judges" if key == "judge" else key: v for key, v in options.items() if v is not None}
    path = Path(source) if isinstance(source, str | PathLike) else None
    if path and path.suffix.lower() == ".toml":
        study = read_study(path, values)
        if not study.input:
            raise InputError(f'{path} names no test set. Add a line such as: input = "pairs.csv"')
        source = study.input
    else:
        study = Study.parse(values | {"input": path}, "")
    if saved and not study.out:
        raise InputError("The run needs a folder. Name one with --out DIR (in Python, `out=`).")
    folder = RunFolder(study.out) if study.out and "score" not in study.model_fields_set else None
    if folder and folder.has("run.json") and folder.has("trials.csv"):
        # Running a command again must not change what its folder's figures mean.
        study = study.model_copy(update={"score": folder.info().settings.get("score", FORMER_SCORE)})
    item_set = read_items(
        source, study.columns, sample=study.sample, seed=study.seed, by=study.by, classes=study.label_names
    )
    return Setup(command, study, item_set, progress)
