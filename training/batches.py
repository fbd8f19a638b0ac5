"""From tokenised tables to the tensors of one step."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from torch import Tensor

from redraft.training.batch_order import BatchOrder
from redraft.training.packing import Packed
from redraft.training.token_cache import Example, TokenCache
from redraft.training.vocabulary import Vocabulary


@dataclass(frozen=True)
class Batch:
    source: Packed  # the source, then the end token
    prefix: Packed  # the start token, then the target
    labels: Tensor  # (target tokens,): the target, then the end token

    @classmethod
    def of(cls, examples: Sequence[Example], vocabulary: Vocabulary) -> "Batch":
        return cls(
            source=Packed.of([[*example.source, vocabulary.end] for example in examples]),
            prefix=Packed.of([[vocabulary.start, *example.target] for example in examples]),
            labels=Packed.of([[*example.target, vocabulary.end] for example in examples]).values,
        )

    @property
    def tokens(self) -> int:
        return len(self.source.values) + len(self.labels)


class Batches:
    """One split of several tables, mixed. Examples longer than `max_length` are left out and counted."""

    def __init__(
        self,
        cache: TokenCache,
        tables: Sequence[str],
        split: str,
        *,
        max_length: int,
        batch_tokens: int,
        seed: int,
    ) -> None:
        self._vocabulary = cache.vocabulary
        self._splits = [cache.open(table, split) for table in tables]
        by_table = [tokenised.lengths() + 1 for tokenised in self._splits]  # with the start or end token
        self._first_rows = np.cumsum([0, *map(len, by_table)])
        lengths = np.concatenate(by_table, dtype=np.int32)
        self._rows = np.flatnonzero(lengths <= max_length)
        self._order = BatchOrder(lengths[self._rows], batch_tokens, seed)
        self.examples = len(self._rows)
        self.too_long = len(lengths) - self.examples

    def at(self, position: int) -> Batch:
        rows = self._rows[self._order.at(position)]
        tables = np.searchsorted(self._first_rows, rows, side="right") - 1
        places = zip(tables, rows - self._first_rows[tables], strict=True)
        return Batch.of([self._splits[table][row] for table, row in places], self._vocabulary)

    def first_epoch(self) -> Iterator[Batch]:
        return map(self.at, range(self._order.epoch_length))
