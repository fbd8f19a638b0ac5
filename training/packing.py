"""Rows of unequal length, laid end to end.

Activations are *packed*, (tokens, ...), with real tokens only. Attention alone sees them *padded*,
(rows, longest, ...), with the padding on the right. In every mask, True is a real token, which may be seen.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor


@dataclass(frozen=True)
class Packing:
    """Where each packed token belongs."""

    mask: Tensor  # (rows, longest)
    positions: Tensor  # (tokens,): the place within the row, from 0
    slots: Tensor  # (tokens,): the place within the flattened mask

    @classmethod
    def of(cls, lengths: Sequence[int]) -> "Packing":
        longest = max(lengths)
        mask = torch.arange(longest) < torch.tensor(lengths)[:, None]
        slots = mask.flatten().nonzero()[:, 0]
        return cls(mask, slots % longest, slots)

    def pad(self, packed: Tensor) -> Tensor:
        """(tokens, ...) to (rows, longest, ...), filled with zeros."""
        flat = packed.new_zeros(self.mask.numel(), *packed.shape[1:])
        return torch.unflatten(flat.index_copy_(0, self.slots, packed), 0, self.mask.shape)

    def pack(self, padded: Tensor) -> Tensor:
        """(rows, longest, ...) to (tokens, ...)."""
        return padded.flatten(0, 1).index_select(0, self.slots)


@dataclass(frozen=True)
class Packed:
    """Token ids, (tokens,), or their states, (tokens, width)."""

    values: Tensor
    packing: Packing

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> "Packed":
        """Pack rows of ids, none of them empty."""
        return cls(torch.tensor([id_ for row in rows for id_ in row]), Packing.of([len(row) for row in rows]))
