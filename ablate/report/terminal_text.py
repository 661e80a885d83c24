"""Prose in a terminal."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from rich.console import Console, ConsoleOptions
from rich.text import Text

_READABLE_WIDTH = 110


@dataclass(frozen=True)
class Wrapped:
    """Text that hangs after its prefix. Its lines have no trailing spaces, so it pastes cleanly."""

    text: Text
    prefix: Text = field(default_factory=Text)

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        indent = self.prefix.cell_len
        width = max(min(options.max_width, _READABLE_WIDTH) - indent, 10)
        for index, line in enumerate(self.text.wrap(console, width, overflow="fold")):
            line.rstrip()
            yield Text.assemble(" " * indent if index else self.prefix, line)
