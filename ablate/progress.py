"""How stages tell of their progress without printing."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Progress:
    """Says nothing. The command line overrides both methods."""

    def note(self, message: str) -> None:
        """One line of plain text, such as what is downloading."""

    @contextmanager
    def step(self, description: str, total: int) -> Iterator[Callable[[int], None]]:
        """Yields a function to call with each count of finished units."""
        yield lambda count: None


SILENT = Progress()
