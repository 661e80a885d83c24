"""The `cue-ablate` command. Each subcommand imports what it needs, so that `--help` is instant."""

import io
import sys
from typing import Any

import click

from ablate import __version__
from ablate.cli import results, studies, texts
from ablate.errors import InputError, RunStopped
lazy from ablate.reporting.safe_text import visible


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            _fail(f"Error: {error}", 2)
        except RunStopped as error:
            _fail(f"Stopped: {error}", 1)
        except KeyboardInterrupt:
            _fail("Interrupted. Every answer so far is cached: run the same command again to go on.", 1)


def _fail(message: str, status: int) -> None:
    click.echo(visible(message), err=True)
    sys.exit(status)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    commands=[
        studies.demo, texts.discover, texts.flag, texts.check, studies.rewrite, studies.judge, studies.run,
        results.compare, results.report, results.review, results.analyze, texts.generate,
    ],
)  # fmt: skip
@click.version_option(__version__, prog_name="cue-ablate", message="%(prog)s %(version)s")
def main() -> None:
    """Does my result survive when the give-away words are gone?"""
    if isinstance(sys.stdout, io.TextIOWrapper):  # its encoding may lack characters of users' texts
        sys.stdout.reconfigure(errors="backslashreplace")
