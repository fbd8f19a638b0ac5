"""One split of several tables, mixed, as batches of examples."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import PositiveInt

from redraft.corpora.settings import Settings
from redraft.training.data.batch_order import Indices, arrange
from redraft.training.data.framing import Example, Framing
from redraft.training.data.masking import Masking
from redraft.training.data.token_cache import TokenCache


class BatchSettings(Settings):
    batch_tokens: PositiveInt = 4096
    batch_rows: PositiveInt | None = None  # in place of batch_tokens
    context: bool = True  # false switches the model's context off
    masking: Masking = Masking()  # for `unpaired` tables


class Place(NamedTuple):
    """Names a batch. Nothing else about the data needs saving to resume."""

    epoch: int = 0
    batch: int = 0


class _Table:
    def __init__(
        self, name: str, split: str, cache: TokenCache, framing: Framing, settings: BatchSettings
    ) -> None:
        about = cache.corpus.table(name)
        self._framing, self._prefix = framing, framing.prefix(about.tasks)
        self._masking = settings.masking if about.view == "unpaired" else None
        context = framing.settings.sentences_read if settings.context and about.context else 0
        self._rows = cache.open(name, split, ("target",) if self._masking else ("source", "target"), context)

    def lengths(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """For each row, the longer of its source and target, and the longest sequence that the model reads.

        Batches are filled by the first, so that a step has as many rows whatever the use of context.
        """
        sizes, margin = self._rows.lengths(), self._framing.margin
        source, target = sizes[:, 0] + margin, sizes[:, 0 if self._masking else 1] + len(self._prefix)
        context = (sizes[:, 2:] + (sizes[:, 2:] > 0)).sum(axis=1, dtype=np.int32)  # each with a separator
        context += source if self._framing.settings.context == "concat" else margin - 1
        return (own := np.maximum(source, target)), np.maximum(own, context)

    def example(self, row: int, random: np.random.Generator) -> Example:
        source, *rest = self._rows[row]
        if self._masking:
            return self._masking.apply(source, self._prefix, self._framing.vocabulary, random)
        target, *context = rest
        return Example(
            source, [*target, self._framing.vocabulary.end], self._prefix, list(filter(None, context))
        )


class Batches:
    """Examples longer than the model's `max_length` are left out and counted. All is a function of the seed."""

    def __init__(
        self,
        weights: Mapping[str, float],
        split: str,
        cache: TokenCache,
        framing: Framing,
        settings: BatchSettings,
        seed: tuple[int, ...],
    ) -> None:
        self._settings, self._seed = settings, seed
        self._tables = [_Table(name, split, cache, framing, settings) for name in weights]
        sizes = [table.lengths() for table in self._tables]
        fitting = [np.flatnonzero(longest <= framing.settings.max_length) for _, longest in sizes]
        self._rows = np.concatenate(fitting, dtype=np.int32)
        self._lengths = np.concatenate([size[0][rows] for size, rows in zip(sizes, fitting, strict=True)])
        self._groups = list(zip(map(len, fitting), weights.values(), strict=True))
        self._ends = np.cumsum([len(rows) for rows in fitting])
        self._arranged: tuple[int, list[Indices]] = (-1, [])
        self.examples = len(self._rows)
        self.too_long = sum(len(size[0]) for size in sizes) - self.examples

    def count(self, epoch: int = 0) -> int:
        return len(self._epoch(epoch))

    def after(self, place: Place) -> Place:
        return (
            Place(place.epoch, place.batch + 1)
            if place.batch + 1 < self.count(place.epoch)
            else Place(place.epoch + 1)
        )

    def at(self, place: Place) -> list[Example]:
        chosen = self._epoch(place.epoch)[place.batch]
        random = np.random.default_rng([*self._seed, 1, *place])
        tables = np.searchsorted(self._ends, chosen, side="right")
        return [
            self._tables[t].example(row, random)
            for t, row in zip(tables, self._rows[chosen].tolist(), strict=True)
        ]

    def once(self, first: int = 0, stride: int = 1) -> Iterator[list[Example]]:
        return (self.at(Place(0, batch)) for batch in range(first, self.count(), stride))

    def _epoch(self, epoch: int) -> list[Indices]:
        if self._arranged[0] != epoch:
            random = np.random.default_rng([*self._seed, 0, epoch])
            sizes = self._settings.batch_tokens, self._settings.batch_rows
            self._arranged = epoch, arrange(self._lengths, self._groups, *sizes, random)
        return self._arranged[1]
