"""Commands on finished work: `compare`, `report`, `review` and `analyze`."""

from typing import Any

import click

import ablate
from ablate.cli import options
from ablate.errors import InputError, RunStopped
lazy from ablate.cli.terminal import TerminalProgress, show_report


@click.command()
@click.argument("trials", required=False)
@options.one("--run", "DIR", "In place of TRIALS: a run whose files your own harness scored.")
@options.one("--original", "FILE", "Its results on original.*: from lm-eval, Inspect, or a table.")
@options.one("--ablated", "FILE", "Its results on ablated.*.")
@options.one("--metric", "NAME", "Which score to take, if the results hold several.")
@options.one("--out", "DIR", "With --run: a new folder for the report.")
@options.one("--chance", "P", "The score of a guess, if nothing else says.", type=float)
@options.comparing
@options.shown
def compare(trials: str | None, as_json: bool, full: bool, **given: Any) -> None:
    """Give effects and verdicts from TRIALS, or from a harness's results on a run's files."""
    compared = ablate.compare(trials, **options.given(given))
    show_report(compared, as_json=as_json, full=full)
    if compared.nothing_scored:
        source = trials or "the run"
        raise RunStopped(f"{source} has no item that is scored in both arms. Add the missing scores.")


@click.command()
@options.folder
@options.many("--export", "FILE", "Write .md, .tex, .svg, .pdf, .png, .csv, .json or .html.")
@options.shown
def report(folder: str, export: tuple[str, ...], **view: bool) -> None:
    """Show or export a finished run again, with no model."""
    show_report(ablate.report(folder, export=export), **view)


@click.command()
@options.folder
@options.one("--out", "FILE", "The sheet to write. [default: DIR/review.xlsx]")
@options.one("--sample", "N", "How many rewrites. [default: 50]", type=int)
@options.seed
@options.many("--ratings", "FILE", "Read a rater's filled sheet back.")
@options.as_json
def review(folder: str, ratings: tuple[str, ...], as_json: bool, **given: Any) -> None:
    """Write a blind sample for people to rate, or read their ratings."""
    if ratings:
        show_report(ablate.read_ratings(folder, ratings), as_json=as_json)
    else:
        path = ablate.review(folder, **options.given(given))
        TerminalProgress().note(f"Wrote {path}. Give each rater a copy, and read them back with --ratings.")


@click.group()
def analyze() -> None:
    """Add one of the paper's other analyses to a run."""


@analyze.command()
@options.folder
@options.one("--norms", "FILE", "Concreteness norms: a word and its rating a row.")
@options.shown
def confounds(folder: str, norms: str | None, **view: bool) -> None:
    """Adjust the effect for surface differences between the sides."""
    show_report(ablate.analyze_confounds(folder, norms=norms, progress=TerminalProgress()), **view)


@analyze.command()
@options.folder
@options.one("--export", "FILE", "Write counterbalanced lists for a survey tool, as CSV.")
@options.one("--lists", "N", "How many lists. [default: the fewest that balance]", type=int)
@options.one("--trials", "FILE", "People's trials, with a participant column.")
@options.shown
def humans(folder: str, export: str | None, lists: int | None, trials: str | None, **view: bool) -> None:
    """Export lists for people, or set their trials against the models'."""
    if not (export or trials):
        raise InputError(
            "Give --export FILE to write survey lists, or --trials FILE to read people's answers."
        )
    if export:
        ablate.survey(folder, out=export, lists=lists)
        TerminalProgress().note(f"Wrote {export}.")
    if trials:
        show_report(ablate.analyze_humans(folder, trials), **view)


@analyze.command()
@options.folder
@options.shown
def thinking(folder: str, **view: bool) -> None:
    """Count the commonest words in reasoning models' thinking."""
    show_report(ablate.analyze_thinking(folder), **view)
