"""Multi-head attention over packed states."""

from typing import Protocol

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from redraft.training.model.cpu_attention import attend_on_cpu
from redraft.training.model.linear import Linear
from redraft.training.model.packing import Packed, Packing
from redraft.training.model.settings import ModelSettings


def attend_fused(
    query: Tensor, key_value: Tensor, queries: Packing, keys: Packing, heads: int, causal: bool, rate: float
) -> Tensor:
    """Each row's queries, (tokens, width), attend to its own keys and values, (key tokens, 2 * width)."""
    key, value = torch.unflatten(keys.pad(key_value), 2, (2, heads, -1)).permute(2, 0, 3, 1, 4)
    mixed = scaled_dot_product_attention(
        torch.unflatten(queries.pad(query), 2, (heads, -1)).transpose(1, 2),  # (rows, heads, longest, size)
        key,
        value,
        # Padding is on the right, so a causal mask already hides it from every real token.
        attn_mask=None if causal else keys.mask[:, None, None, :],
        is_causal=causal,
        dropout_p=rate,
    )
    return queries.pack(mixed.transpose(1, 2)).flatten(1)


class Cache(Protocol):
    """Keys and values that a decoder keeps from one pass to the next."""

    def attend(self, attention: "Attention", states: Tensor) -> Tensor: ...


class Attention(nn.Module):
    def __init__(self, settings: ModelSettings, causal: bool = False) -> None:
        super().__init__()
        width = settings.width
        self.heads, self.rate, self.causal = settings.heads, settings.attention_dropout, causal
        self.query = Linear(width, width)
        self.key_value = Linear(width, 2 * width)
        self.output = Linear(width, width)

    def forward(self, states: Tensor, packing: Packing, memory: Packed | Cache | None = None) -> Tensor:
        """Attend over `memory`, or else over the states themselves."""
        memory = memory or Packed(states, packing)
        if not isinstance(memory, Packed):
            cached: Tensor = self.output(memory.attend(self, states))
            return cached
        attend = attend_on_cpu if states.is_cpu else attend_fused
        query, key_value = self.query(states), self.key_value(memory.values)
        rate = self.rate if self.training else 0.0
        output: Tensor = self.output(
            attend(query, key_value, packing, memory.packing, self.heads, self.causal, rate)
        )
        return output
