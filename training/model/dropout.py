"""Dropout.

On a CPU, drawing a random number for each element would take a tenth of a step. A mask is therefore a
stretch of one long random sequence, and only its offset is drawn.
"""

from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

_OFFSETS = 1 << 20


@lru_cache(maxsize=16)
def _sequence(rate: float, dtype: torch.dtype, length: int) -> Tensor:
    kept = np.random.default_rng(0).random(length + _OFFSETS, np.float32) >= rate
    return torch.from_numpy(kept).to(dtype).mul_(1 / (1 - rate))


def dropout(states: Tensor, rate: float, training: bool) -> Tensor:
    if not rate or not training:
        return states
    if not states.is_cpu:
        return torch.nn.functional.dropout(states, rate)
    sequence = _sequence(rate, states.dtype, max(1 << states.numel().bit_length(), _OFFSETS))
    offset = int(torch.randint(_OFFSETS, ()))
    return states * sequence[offset : offset + states.numel()].view(states.shape)
