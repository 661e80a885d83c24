"""`discover`, `flag`, `check` and `generate`."""

from typing import Any

import click

import ablate
from ablate.cli import options
lazy from ablate.cli import terminal, views


@click.command()
@click.argument("file")
@options.one("--out", "FILE", "Write the significant words as a .toml lexicon.")
@options.items
@options.as_json
@options.switch("--full", "Show every significant word, not just the first 20.")
def discover(file: str, as_json: bool, full: bool, **given: Any) -> None:
    """Find the words that give the answer away, in a test set or a run's folder."""
    progress = terminal.TerminalProgress()
    found = ablate.discover(file, progress=progress, **options.given(given))
    terminal.show_records(found, views.discovered(found, full=full), as_json=as_json)
    if as_json:
        progress.note(views.words_alone(found))


@click.command()
@click.argument("file", required=False)
@options.one("--text", "TEXT", "Flag this text in place of a file.")
@options.items
@options.cues
@options.as_json
@options.switch("--full", "Show every text, not just the first 20.")
def flag(file: str | None, text: str | None, as_json: bool, full: bool, **given: Any) -> None:
    """Show the cues in FILE, and how they fall between a pair's sides."""
    flags = ablate.flag(file, text=text, progress=terminal.TerminalProgress(), **options.given(given))
    terminal.show_records(flags, views.flags(flags, full=full), as_json=as_json)


@click.command()
@click.argument("file")
@options.cues
@options.checks
@options.as_json
def check(file: str, as_json: bool, **given: Any) -> None:
    """Check FILE's rows of `original` and `rewrite`, whoever wrote them."""
    rows = ablate.check(file, progress=terminal.TerminalProgress(), **options.given(given))
    terminal.show_records(rows, views.checked(rows), as_json=as_json)


@click.command()
@options.one("--out", "FILE", "A .csv or .jsonl file.", required=True)
@options.one("--seed", "N", "[default: 0]", type=int)
@options.one("--per-illusion", "N", "Pairs before the filter. [default: 2000]", type=int)
@options.many("--templates", "FILE", "Add templates.")
@options.switch("--gold", "Write the bundled gold set instead.")
def generate(**given: Any) -> None:
    """Write the temporal-illusion benchmark."""
    progress = terminal.TerminalProgress()
    benchmark = ablate.generate(progress=progress, **options.given(given))
    terminal.show(*views.generated(benchmark))
    progress.note(f"Wrote {len(benchmark.rows):,} model-written pairs to {given['out']}.")
