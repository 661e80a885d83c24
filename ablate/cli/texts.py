"""`discover`, `flag`, `check` and `generate`."""

from typing import Any

import click

import ablate
from ablate.cli import options
lazy from ablate.cli import terminal, views


@click.command()
@click.argument("file")
@click.option("--out", metavar="FILE", help="Write the significant words as a .toml lexicon.")
@options.items
@options.as_json
@click.option("--full", is_flag=True, help="Show every significant word, not just the first 20.")
def discover(file: str, as_json: bool, full: bool, **given: Any) -> None:
    """Find the words that give the answer away, in a test set or a run's folder."""
    progress = terminal.TerminalProgress()
    found = ablate.discover(file, progress=progress, **options.given(given))
    if as_json:
        terminal.show_json_lines(found)
        progress.note(views.words_alone(found))
    else:
        terminal.show(*views.discovered(found, full=full))


@click.command()
@click.argument("file", required=False)
@click.option("--text", metavar="TEXT", help="Flag this text in place of a file.")
@options.items
@options.cues
@options.as_json
@click.option("--full", is_flag=True, help="Show every text, not just the first 20.")
def flag(file: str | None, text: str | None, as_json: bool, full: bool, **given: Any) -> None:
    """Show the cues in FILE, and how they fall between a pair's sides."""
    flags = ablate.flag(file, text=text, progress=terminal.TerminalProgress(), **options.given(given))
    if as_json:
        terminal.show_json_lines(flags)
    else:
        terminal.show(*views.flags(flags, full=full))


@click.command()
@click.argument("file")
@options.cues
@options.checks
@options.as_json
def check(file: str, as_json: bool, **given: Any) -> None:
    """Check FILE's rows of `original` and `rewrite`, whoever wrote them."""
    rows = ablate.check(file, progress=terminal.TerminalProgress(), **options.given(given))
    if as_json:
        terminal.show_json_lines(rows)
    else:
        terminal.show(*views.checked(rows))


@click.command()
@click.option("--out", required=True, metavar="FILE", help="A .csv or .jsonl file.")
@click.option("--seed", type=int, metavar="N", help="[default: 0]")
@click.option(
    "--per-illusion", type=click.IntRange(1), metavar="N", help="Pairs before the filter. [default: 2000]"
)
@click.option("--templates", multiple=True, metavar="FILE", help="Add templates. Repeatable.")
@click.option("--gold", is_flag=True, help="Write the bundled gold set instead.")
def generate(**given: Any) -> None:
    """Write the temporal-illusion benchmark."""
    progress = terminal.TerminalProgress()
    benchmark = ablate.generate(progress=progress, **options.given(given))
    terminal.show(*views.generated(benchmark))
    progress.note(f"Wrote {len(benchmark.rows):,} model-written pairs to {given['out']}.")
