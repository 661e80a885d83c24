"""Commands on finished work: `compare`, `report`, `review` and `analyze`."""

from typing import Any

import click

import ablate
from ablate.cli import options
from ablate.errors import InputError, RunStopped
lazy from ablate.cli.terminal import TerminalProgress, show_report


@click.command()
@click.argument("trials", required=False)
@click.option("--run", metavar="DIR", help="In place of TRIALS: a run whose files your own harness scored.")
@click.option(
    "--original", metavar="FILE", help="Its results on original.*: from lm-eval, Inspect, or a table."
)
@click.option("--ablated", metavar="FILE", help="Its results on ablated.*.")
@click.option("--metric", metavar="NAME", help="Which score to take, if the results hold several.")
@click.option("--out", metavar="DIR", help="With --run: a new folder for the report.")
@click.option("--chance", type=float, metavar="P", help="The score of a guess, if nothing else says.")
@options.comparing
@options.shown
def compare(trials: str | None, as_json: bool, full: bool, **given: Any) -> None:
    """Give effects and verdicts from TRIALS, or from a harness's results on a run's files."""
    compared = ablate.compare(trials, **options.given(given))
    show_report(compared, as_json=as_json, full=full)
    if compared.nothing_scored:
        raise RunStopped(
            f"{trials or 'the run'} has no item that is scored in both arms. Add the missing scores."
        )


@click.command()
@click.argument("folder", metavar="DIR")
@click.option(
    "--export", multiple=True, metavar="FILE", help="Write .md, .tex, .svg, .pdf, .png, .csv, .json or .html."
)
@options.shown
def report(folder: str, export: tuple[str, ...], as_json: bool, full: bool) -> None:
    """Show or export a finished run again, with no model."""
    show_report(ablate.report(folder, export=export), as_json=as_json, full=full)


@click.command()
@click.argument("folder", metavar="DIR")
@click.option("--out", metavar="FILE", help="The sheet to write. [default: DIR/review.xlsx]")
@click.option("--sample", type=click.IntRange(1), metavar="N", help="How many rewrites. [default: 50]")
@click.option("--seed", type=int, metavar="N", help="The sample's seed. [default: 0]")
@click.option(
    "--ratings", multiple=True, metavar="FILE", help="Read a filled sheet back. One for each rater."
)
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
@click.argument("folder", metavar="DIR")
@click.option("--norms", metavar="FILE", help="Concreteness norms: a word and its rating a row.")
@options.shown
def confounds(folder: str, norms: str | None, as_json: bool, full: bool) -> None:
    """Adjust the effect for surface differences between the sides."""
    show_report(
        ablate.analyze_confounds(folder, norms=norms, progress=TerminalProgress()), as_json=as_json, full=full
    )


@analyze.command()
@click.argument("folder", metavar="DIR")
@click.option("--export", metavar="FILE", help="Write counterbalanced lists for a survey tool, as CSV.")
@click.option(
    "--lists", type=click.IntRange(1), metavar="N", help="How many lists. [default: the fewest that balance]"
)
@click.option("--trials", metavar="FILE", help="People's trials, with a participant column.")
@options.shown
def humans(
    folder: str, export: str | None, lists: int | None, trials: str | None, as_json: bool, full: bool
) -> None:
    """Export lists for people, or set their trials against the models'."""
    if not (export or trials):
        raise InputError(
            "Give --export FILE to write survey lists, or --trials FILE to read people's answers."
        )
    if export:
        ablate.survey(folder, out=export, lists=lists)
        TerminalProgress().note(f"Wrote {export}.")
    if trials:
        show_report(ablate.analyze_humans(folder, trials), as_json=as_json, full=full)


@analyze.command()
@click.argument("folder", metavar="DIR")
@options.shown
def thinking(folder: str, as_json: bool, full: bool) -> None:
    """Count the commonest words in reasoning models' thinking."""
    show_report(ablate.analyze_thinking(folder), as_json=as_json, full=full)
