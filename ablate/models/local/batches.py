"""Groups texts into batches."""

from collections.abc import Iterator, Mapping


def similar_lengths(lengths: Mapping[int, int], budget: int) -> Iterator[list[int]]:
    """The keys in batches that need little padding, each of at most `budget` tokens or one text."""
    batch: list[int] = []
    for index in sorted(lengths, key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
