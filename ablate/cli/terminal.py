"""Results go to standard output, and progress to standard error."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta

import click
from rich.console import Console, RenderableType
from rich.progress import BarColumn, MofNCompleteColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bars

from ablate.progress import Progress
from ablate.reporting.model import Report
from ablate.reporting.safe_text import visible
from ablate.reporting.terminal import render

_SECONDS_BETWEEN_LOG_LINES = 20


class TerminalProgress(Progress):
    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False)

    def note(self, message: str) -> None:
        self._console.print(visible(message), soft_wrap=True)

    @contextmanager
    def step(self, description: str, total: int) -> Iterator[Callable[[int], None]]:
        bars = Bars(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeRemainingColumn(),
            console=self._console,
            transient=True,
            speed_estimate_period=600,
            disable=not self._console.is_terminal,
        )
        task = bars.add_task(visible(description), total=total)
        logged = time.monotonic()

        def advance(count: int) -> None:
            nonlocal logged
            bars.advance(task, count)
            state, is_due = bars.tasks[0], time.monotonic() - logged > _SECONDS_BETWEEN_LOG_LINES
            # A log file can't redraw a bar, so it gets a line now and then.
            if bars.disable and is_due and state.time_remaining:
                logged = time.monotonic()
                left = timedelta(seconds=state.time_remaining)
                self.note(f"{description}: {state.completed:.0f}/{total}, about {left} left")

        with bars:
            yield advance


def show(*renderables: RenderableType) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    for renderable in renderables:
        console.print(renderable)


def show_records(records: Iterable[object], view: Iterable[RenderableType], *, as_json: bool) -> None:
    if as_json:
        click.echo("".join(json.dumps(record, default=vars) + "\n" for record in records), nl=False)
    else:
        show(*view)


def show_report(report: Report, *, as_json: bool, full: bool = False, examples: bool = False) -> None:
    if as_json:
        click.echo(report.to_json())
    else:
        show(render(report, full=full, examples=examples))
