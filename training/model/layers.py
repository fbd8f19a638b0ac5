"""The parts of an encoder or decoder. States are (tokens, width)."""

from collections.abc import Callable, Iterable

import torch
from torch import Tensor, nn

from redraft.training.model.attention import Attention, Cache
from redraft.training.model.context import Context, ContextGate
from redraft.training.model.dropout import dropout
from redraft.training.model.linear import Linear, compute_type
from redraft.training.model.packing import CPU, Packed, Packing
from redraft.training.model.settings import ModelSettings


def sinusoids(length: int, width: int) -> Tensor:
    """(length, width): section 3.5 of Vaswani et al. (2017)."""
    angles = torch.arange(length, device=CPU)[:, None] / 10000 ** (
        torch.arange(0, width, 2, device=CPU) / width
    )
    return torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)[:, :width]


def normal(rows: int, width: int, spread: float) -> Tensor:
    """Nothing is drawn on the meta device, where it would import torch's compiler, which takes a second."""
    table = torch.empty(rows, width)
    return table if table.is_meta else table.normal_(std=spread)


class FeedForward(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.expand = Linear(settings.width, settings.feed_forward)
        self.activation = nn.GELU() if settings.activation == "gelu" else nn.ReLU(inplace=True)
        self.rate = settings.activation_dropout
        self.output = Linear(settings.feed_forward, settings.width)

    def forward(self, states: Tensor) -> Tensor:
        output: Tensor = self.output(dropout(self.activation(self.expand(states)), self.rate, self.training))
        return output


class Residual(nn.Module):
    """The skip connection, dropout and norm around a block. The states themselves stay in float32."""

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.norm = nn.LayerNorm(settings.width)
        self.rate, self.norm_first = settings.dropout, settings.norm == "pre"

    def forward(self, states: Tensor, block: Callable[[Tensor], Tensor]) -> Tensor:
        inside = self.norm(states) if self.norm_first else states
        output: Tensor = states + dropout(block(inside.to(compute_type(inside))), self.rate, self.training)
        return output if self.norm_first else self.norm(output)


class EncoderLayer(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.self_attention, self.around_self = Attention(settings), Residual(settings)
        self.feed_forward, self.around_feed_forward = FeedForward(settings), Residual(settings)

    def forward(self, states: Tensor, packing: Packing) -> Tensor:
        states = self.around_self(states, lambda inside: self.self_attention(inside, packing))
        output: Tensor = self.around_feed_forward(states, self.feed_forward)
        return output


class DecoderLayer(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.self_attention, self.around_self = Attention(settings, causal=True), Residual(settings)
        self.cross_attention, self.around_cross = Attention(settings), Residual(settings)
        self.context_gate = ContextGate(settings) if settings.context == "decoder" else None
        self.feed_forward, self.around_feed_forward = FeedForward(settings), Residual(settings)

    def forward(
        self,
        states: Tensor,
        packing: Packing,
        memory: Packed | Cache,
        context: Context[Packed | Cache] | None,
        past: Cache | None = None,
    ) -> Tensor:
        def cross(inside: Tensor) -> Tensor:
            current: Tensor = self.cross_attention(inside, packing, memory)
            if self.context_gate and context:  # figure 1c of the GEC paper
                current = self.context_gate(current, inside, packing, context)
            return current

        states = self.around_self(states, lambda inside: self.self_attention(inside, packing, past))
        states = self.around_cross(states, cross)
        output: Tensor = self.around_feed_forward(states, self.feed_forward)
        return output


class Stack(nn.Module):
    """An encoder or a decoder, without the token embeddings that they share."""

    positions: Tensor  # (max_length, width)

    def __init__(self, layers: Iterable[nn.Module], settings: ModelSettings) -> None:
        super().__init__()
        length, width = settings.max_length, settings.width
        self.scale: float = width**0.5 if settings.scale_embeddings else 1.0
        if settings.positions == "learned":
            # As large as the token embeddings, so that neither drowns the other at the start.
            self.positions = nn.Parameter(normal(length, width, self.scale * width**-0.5))
        else:
            self.register_buffer("positions", sinusoids(length, width), persistent=False)
        self.entry_norm = nn.LayerNorm(width) if settings.embedding_norm else nn.Identity()
        self.rate = settings.dropout
        self.layers = nn.ModuleList(layers)
        self.exit_norm = nn.LayerNorm(width) if settings.norm == "pre" else nn.Identity()

    def forward(self, embedded: Tensor, packing: Packing, *memories: object) -> Tensor:
        positions = nn.functional.embedding(packing.positions, self.positions)
        states = dropout(
            self.entry_norm(positions.add_(embedded, alpha=self.scale)), self.rate, self.training
        )
        for layer in self.layers:
            states = layer(states, packing, *memories)
        output: Tensor = self.exit_norm(states).to(compute_type(states))
        return output
