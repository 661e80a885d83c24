"""Batches that are bounded by size rather than by count."""

import math
from collections.abc import Callable, Iterable, Iterator


def sized_batches[T](
    units: Iterable[T], size_of: Callable[[T], int], limit: int, most: float = math.inf
) -> Iterator[list[T]]:
    """The units in order, at `most` so many at a time. One that is over the limit is a batch of its own."""
    batch: list[T] = []
    size = 0
    for unit in units:
        if batch and (size + size_of(unit) > limit or len(batch) == most):
            yield batch
            batch, size = [], 0
        batch.append(unit)
        size += size_of(unit)
    if batch:
        yield batch
