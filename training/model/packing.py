"""Rows of unequal length, laid end to end.

Activations are *packed*, (tokens, ...), without padding. Attention alone sees them *padded*,
(rows, longest, ...), with the padding on the right. In every mask, True is a real token, which may be seen.

A few filler tokens, which nothing attends to or scores, round the packed length up. Matrix libraries build a
kernel for each new shape, and on a CPU that would take a quarter of every step.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

CPU = torch.device("cpu")


def on_device(array: NDArray[Any], device: torch.device) -> Tensor:
    """Without making the host wait for a GPU."""
    tensor = torch.from_numpy(array)
    return (tensor.pin_memory() if device.type == "cuda" else tensor).to(device, non_blocking=True)


def filled(values: NDArray[Any]) -> NDArray[Any]:
    """With zeros for the fillers: there are sixteen lengths from one power of two to the next."""
    return np.concatenate(
        [values, np.zeros(-len(values) % (1 << max(len(values).bit_length() - 5, 0)), values.dtype)]
    )


@dataclass(frozen=True, eq=False)
class Packing:
    """Where each packed token belongs."""

    mask: Tensor  # (rows, longest)
    positions: Tensor  # (tokens,): the place within the row, from 0
    slots: Tensor  # (tokens,): the place within the flattened mask
    real: int  # the tokens before the fillers
    derived: dict[Any, Any] = field(default_factory=dict)  # what every layer would otherwise compute again

    @classmethod
    def of(cls, lengths: Sequence[int], device: torch.device = CPU) -> "Packing":
        mask = np.arange(max(lengths)) < np.array(lengths)[:, None]
        slots = filled(np.flatnonzero(mask))
        places = on_device(slots % mask.shape[1], device), on_device(slots, device)
        return cls(on_device(mask, device), *places, sum(lengths))

    def pad(self, packed: Tensor) -> Tensor:
        """(tokens, ...) to (rows, longest, ...), filled with zeros."""
        flat = packed.new_zeros(self.mask.numel(), *packed.shape[1:])
        return torch.unflatten(
            flat.index_copy_(0, self.slots[: self.real], packed[: self.real]), 0, self.mask.shape
        )

    def pack(self, padded: Tensor) -> Tensor:
        """(rows, longest, ...) to (tokens, ...)."""
        return padded.flatten(0, 1).index_select(0, self.slots)

    def spread(self, by_row: Tensor) -> Tensor:
        """(rows, ...) to (tokens, ...): each token gets its row's value."""
        return by_row.index_select(0, self.slots // self.mask.shape[1])


@dataclass(frozen=True)
class Packed:
    """Token ids, (tokens,), or their states, (tokens, width)."""

    values: Tensor
    packing: Packing

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]], device: torch.device = CPU) -> "Packed":
        """Pack rows of ids, none of them empty."""
        ids = np.fromiter(chain.from_iterable(rows), np.int64)
        return cls(on_device(filled(ids), device), Packing.of([len(row) for row in rows], device))
