"""How stages tell of their progress without printing."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager


class Progress:
    """Says nothing. The command line overrides `note` and `step`."""

    def note(self, message: str) -> None:
        """One line of plain text, such as what is downloading."""

    @contextmanager
    def step(self, description: str, total: int) -> Iterator[Callable[[int], None]]:
        """Yields a function to call with each count of finished units."""
        yield lambda count: None

    def batches[T](self, description: str, units: Sequence[T], size: int = 256) -> Iterator[Sequence[T]]:
        """A step that works through `units` a batch at a time."""
        with self.step(description, len(units)) as advance:
            for start in range(0, len(units), size):
                yield (batch := units[start : start + size])
                advance(len(batch))


SILENT = Progress()
