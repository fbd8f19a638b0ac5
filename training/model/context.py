"""The gate by which a multi-encoder takes in context (section 2.3 of the GEC paper)."""

from dataclasses import dataclass
from typing import Generic, TypeVar

import torch
from torch import Tensor, nn

from redraft.training.model.attention import Attention, Cache
from redraft.training.model.linear import Linear
from redraft.training.model.packing import Packed, Packing
from redraft.training.model.settings import ModelSettings

T = TypeVar("T", covariant=True)

_START = 3.0  # the gate starts 95% on the source's side, so that what the sentence model learned is not lost


@dataclass(frozen=True)
class Context(Generic[T]):
    """Every row has some tokens here, so that rows stay in step, but only where `present` do they count."""

    tokens: T
    present: Tensor  # (rows,)


class ContextGate(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.attention = Attention(settings)
        self.gate = Linear(2 * settings.width, settings.width)
        nn.init.zeros_(self.gate.weight)
        nn.init.constant_(self.gate.bias, _START)

    def forward(
        self, current: Tensor, queries: Tensor, packing: Packing, context: "Context[Packed | Cache]"
    ) -> Tensor:
        """Mix `current`, (tokens, width), with what `queries` find in the context."""
        found = self.attention(queries, packing, context.tokens).to(current.dtype)
        share = torch.sigmoid(-self.gate(torch.cat([current, found], 1)))  # 1 - lambda, equation 2
        # Equation 1.
        mixed: Tensor = current + share * packing.spread(context.present)[:, None] * (found - current)
        return mixed
