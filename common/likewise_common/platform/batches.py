"""Cutting work into batches."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def batched(items: Iterable[Item], most: int, most_size: int, size_of: Callable[[Item], int]) -> Iterator[list[Item]]:
    """In order. An item that is larger than `most_size` goes alone."""
    batch, total = list[Item](), 0
    for item in items:
        total += (size := size_of(item))
        if batch and (total > most_size or len(batch) == most):
            yield batch
            batch, total = [], size
        batch.append(item)
    if batch:
        yield batch
