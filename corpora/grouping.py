"""Gathering a stream into groups that are worth one round of work."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")


def in_groups(items: Iterable[T], size: Callable[[T], int], enough: Callable[[T], int]) -> Iterator[list[T]]:
    """A group ends with the first item at which it has the size that is `enough` for that item."""
    group: list[T] = []
    total = 0
    for item in items:
        group.append(item)
        if (total := total + size(item)) >= enough(item):
            yield group
            group, total = [], 0
    if group:
        yield group
