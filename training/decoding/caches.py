"""The keys and values that decoding keeps. Each layer's are (rows, length, 2, heads, head width)."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import pad, scaled_dot_product_attention

from redraft.training.model.attention import Attention
from redraft.training.model.packing import Packed, Packing, on_device

_ROOM = 8  # the history grows by this many tokens at a time


def _attend(attention: Attention, states: Tensor, queries: Packing, stored: Tensor, mask: Tensor) -> Tensor:
    query = torch.unflatten(queries.pad(attention.query(states).to(stored.dtype)), 2, (attention.heads, -1))
    key, value = stored.permute(2, 0, 3, 1, 4)
    with torch.autocast(states.device.type, enabled=False):
        mixed = scaled_dot_product_attention(query.transpose(1, 2), key, value, mask)
    return queries.pack(mixed.transpose(1, 2)).flatten(1).to(states.dtype)


def _keys_and_values(attention: Attention, states: Tensor) -> Tensor:
    """A CPU attends over so few tokens fastest in float32."""
    both = torch.unflatten(attention.key_value(states), 1, (2, attention.heads, -1))
    return both.float() if both.is_cpu else both


class Rows:
    """The rows to go on with. Copying a cache takes as long as attending over it, so rows that stay are not moved."""

    def __init__(self, numbers: Sequence[int], device: torch.device) -> None:
        self.all = on_device(np.array(numbers), device)
        self._moved = on_device(np.flatnonzero(np.array(numbers) != np.arange(len(numbers))), device)
        self._origins = self.all[self._moved]

    def of(self, stored: Tensor, length: int | None = None) -> Tensor:
        """It changes `stored`, of which only the first `length` tokens matter."""
        if len(self.all) > len(stored):
            return stored.index_select(0, self.all)
        stored[self._moved, :length] = stored[self._origins, :length]
        return stored[: len(self.all)]


class Memory:
    """An encoder's output, with a row for each sentence. A beam's hypotheses are all queries of one row."""

    queries: Packing

    def __init__(self, encoded: Packed, attentions: list[Attention]) -> None:
        self._stored = {a: encoded.packing.pad(_keys_and_values(a, encoded.values)) for a in attentions}
        self._mask = encoded.packing.mask[:, None, None, :]

    def attend(self, attention: Attention, states: Tensor) -> Tensor:
        return _attend(attention, states, self.queries, self._stored[attention], self._mask)

    def keep(self, rows: Rows) -> None:
        self._stored = {attention: rows.of(stored) for attention, stored in self._stored.items()}
        self._mask = self._mask[rows.all]


class History:
    """The decoder's own tokens so far, with a row for each hypothesis. A token fed again replaces the old one."""

    def __init__(self, capacity: int) -> None:
        self._stored: dict[Attention, Tensor] = {}
        self._capacity = capacity

    def expect(self, queries: Packing, length: int) -> None:
        """The next pass feeds tokens at `queries.positions`, the last of them before `length`."""
        self._queries, self._length = queries, length
        self._capacity = self._capacity if length <= self._capacity else length + _ROOM
        rows = queries.slots // queries.mask.shape[1]
        self._places = (rows * self._capacity + queries.positions)[: queries.real]
        self._mask = (
            torch.arange(length, device=rows.device) <= queries.pad(queries.positions)[:, None, :, None]
        )

    def attend(self, attention: Attention, states: Tensor) -> Tensor:
        new = _keys_and_values(attention, states)
        stored = self._stored.get(attention)
        if stored is None:
            stored = new.new_zeros(len(self._queries.mask), self._capacity, *new.shape[1:])
        elif stored.shape[1] < self._capacity:
            stored = pad(stored, (0, 0, 0, 0, 0, 0, 0, self._capacity - stored.shape[1]))
        stored.flatten(0, 1).index_copy_(0, self._places, new[: self._queries.real])
        self._stored[attention] = stored
        return _attend(attention, states, self._queries, stored[:, : self._length], self._mask)

    def keep(self, rows: Rows) -> None:
        self._stored = {
            attention: rows.of(stored, self._length) for attention, stored in self._stored.items()
        }
