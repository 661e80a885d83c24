"""`demo`, `rewrite`, `judge` and `run`."""

from typing import Any

import click

from ablate.cli import options
from ablate.errors import RunStopped
lazy from ablate.api import studies
lazy from ablate.cli import views
lazy from ablate.cli.terminal import TerminalProgress, show_records, show_report
lazy from ablate.reporting.model import Report
lazy from ablate.study.dry_run import dry_run as estimate
lazy from ablate.study.pipeline import run_study
lazy from ablate.study.setup import Command

_ABOUT_THE_DEMO = """\
Can a small judge tell which diner is more satisfied, or does it only spot words
such as "promptly"? Such cues give away every pair of reviews here. In the group
"food" the meals differ too; in "service" nothing else of importance does.
"""


@click.command()
@options.one("--out", "DIR", "Also write the run's folder.")
@options.one("--rewriter", "MODEL", "A model, or rules. [default: hf:HuggingFaceTB/SmolLM3-3B]")
@options.llm_only
@options.many("--judge", "MODEL", "[default: hf:google/flan-t5-base]")
@options.shown
def demo(as_json: bool, full: bool, **given: Any) -> None:
    """Run a small study on bundled pairs, with local models and no key."""
    progress = TerminalProgress()
    progress.note(_ABOUT_THE_DEMO)
    report = studies.demo(progress=progress, **options.given(given))
    _finish(report, as_json, full, examples=True)


@click.command()
@options.study
@options.rewriting
def rewrite(**given: Any) -> None:
    """Write FILE's items without their cues."""
    _study("rewrite", **given)


@click.command()
@options.study
@options.judging
def judge(**given: Any) -> None:
    """Measure the effect on FILE as it is."""
    _study("judge", **given)


@click.command()
@options.study
@options.rewriting
@options.judging
def run(**given: Any) -> None:
    """Run the whole study on FILE, a test set or a study.toml."""
    _study("run", **given)


def _study(command: Command, file: str, dry_run: bool, as_json: bool, full: bool, **given: Any) -> None:
    setup = studies.set_up(command, file, options.given(given), TerminalProgress(), saved=not dry_run)
    if dry_run:
        planned = estimate(setup)
        records = planned.requests if command == "judge" else planned.estimates
        show_records(records, views.dry_run(planned), as_json=as_json)
        unasked = "No model was asked. Tokens are reckoned from lengths, without any thinking."
        setup.progress.note("\n".join([unasked, *planned.assumptions]))
    else:
        _finish(run_study(setup), as_json, full, examples=command == "rewrite")


def _finish(report: Report, as_json: bool, full: bool, *, examples: bool) -> None:
    show_report(report, as_json=as_json, full=full, examples=examples)
    if report.run and not report.run.complete:
        raise RunStopped(
            "some requests failed, so the results are incomplete. Run the same command again to retry them."
        )
    if report.effects and report.nothing_scored:
        raise RunStopped(
            "no item could be scored. The report's cautions say what was wrong with the answers."
        )
