"""Batches that are bounded by size rather than by count, and groups by key."""

import math
from collections import defaultdict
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


def grouped[K, V](pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    """Each key's values. Keys and values keep their order."""
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)
