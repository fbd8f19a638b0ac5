"""Rows to look at."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import Any

from redraft.corpora.corpus import Corpus

_FEW = 10  # so few rows would show little if they happened to be unchanged


def sample_rows(corpus: Corpus, table: str, split: str, count: int) -> Iterator[dict[str, Any]]:
    """At even steps through a split. Of a few, each moves on to the shard's next row with edits, if it has one."""
    shards = corpus.split(table, split).shards
    starts = [0, *accumulate(shard.rows for shard in shards)]
    count = min(count, starts[-1])
    numbers = [(2 * i + 1) * starts[-1] // (2 * count) for i in range(count)]
    for index, group in groupby(numbers, lambda number: bisect_right(starts, number) - 1):
        rows, places = corpus.read(shards[index]), [number - starts[index] for number in group]
        for place, end in zip(places, [*places[1:], len(rows)], strict=True):
            edited = (i for i in range(place, end) if count <= _FEW and len(rows["edits"][i]))
            yield rows.slice(next(edited, place), 1).to_pylist()[0]
