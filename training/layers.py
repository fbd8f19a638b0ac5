"""The parts of an encoder or decoder, and the settings that shape them. States are (tokens, width)."""

from typing import Annotated, Literal, Self

import torch
from pydantic import Field, PositiveInt, model_validator
from torch import Tensor, nn

from redraft.corpora.settings import Settings
from redraft.training.attention import CrossAttention, SelfAttention
from redraft.training.dropout import Dropout
from redraft.training.packing import Packed, Packing

Rate = Annotated[float, Field(ge=0, lt=1)]


class ModelSettings(Settings):
    width: PositiveInt = 256
    heads: PositiveInt = 4
    feed_forward: PositiveInt = 1024
    encoder_layers: PositiveInt = 3
    decoder_layers: PositiveInt = 3
    max_length: PositiveInt = 512  # tokens in a source or a target, its end token included
    norm: Literal["pre", "post"] = "pre"
    positions: Literal["sinusoidal", "learned"] = "sinusoidal"
    activation: Literal["relu", "gelu"] = "relu"
    scale_embeddings: bool = True
    embedding_norm: bool = False
    dropout: Rate = 0.1
    attention_dropout: Rate = 0.0
    activation_dropout: Rate = 0.0

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError(f"width {self.width} is not a multiple of heads {self.heads}. Change either.")
        return self


def sinusoids(length: int, width: int) -> Tensor:
    """(length, width): section 3.5 of Vaswani et al. (2017)."""
    angles = torch.arange(length)[:, None] / 10000 ** (torch.arange(0, width, 2) / width)
    return torch.stack([angles.sin(), angles.cos()], dim=2).flatten(1)[:, :width]


class Entry(nn.Module):
    """From token embeddings to the first layer's input."""

    positions: Tensor  # (max_length, width)

    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        length, width = settings.max_length, settings.width
        self.scale: float = width**0.5 if settings.scale_embeddings else 1.0
        if settings.positions == "learned":
            # As large as the token embeddings, so that neither drowns the other at the start.
            self.positions = nn.Parameter(torch.randn(length, width) * self.scale * width**-0.5)
        else:
            self.register_buffer("positions", sinusoids(length, width), persistent=False)
        self.norm = nn.LayerNorm(width) if settings.embedding_norm else nn.Identity()
        self.dropout = Dropout(settings.dropout)

    def forward(self, embedded: Tensor, packing: Packing) -> Tensor:
        positions = self.positions.index_select(0, packing.positions)
        states: Tensor = self.dropout(self.norm(embedded * self.scale + positions))
        return states


class FeedForward(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        self.expand = nn.Linear(settings.width, settings.feed_forward)
        self.activation = nn.GELU() if settings.activation == "gelu" else nn.ReLU()
        self.dropout = Dropout(settings.activation_dropout)
        self.output = nn.Linear(settings.feed_forward, settings.width)

    def forward(self, states: Tensor) -> Tensor:
        output: Tensor = self.output(self.dropout(self.activation(self.expand(states))))
        return output


class Residual(nn.Module):
    """A block with its skip connection, dropout and norm."""

    def __init__(self, block: nn.Module, settings: ModelSettings) -> None:
        super().__init__()
        self.block = block
        self.norm = nn.LayerNorm(settings.width)
        self.dropout = Dropout(settings.dropout)
        self.norm_first = settings.norm == "pre"

    def forward(self, states: Tensor, *arguments: Packing | Packed) -> Tensor:
        if self.norm_first:
            output: Tensor = states + self.dropout(self.block(self.norm(states), *arguments))
        else:
            output = self.norm(states + self.dropout(self.block(states, *arguments)))
        return output


class EncoderLayer(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        shape = settings.width, settings.heads, settings.attention_dropout
        self.self_attention = Residual(SelfAttention(*shape, causal=False), settings)
        self.feed_forward = Residual(FeedForward(settings), settings)

    def forward(self, states: Tensor, packing: Packing) -> Tensor:
        states = self.self_attention(states, packing)
        output: Tensor = self.feed_forward(states)
        return output


class DecoderLayer(nn.Module):
    def __init__(self, settings: ModelSettings) -> None:
        super().__init__()
        shape = settings.width, settings.heads, settings.attention_dropout
        self.self_attention = Residual(SelfAttention(*shape, causal=True), settings)
        self.cross_attention = Residual(CrossAttention(*shape), settings)
        self.feed_forward = Residual(FeedForward(settings), settings)

    def forward(self, states: Tensor, packing: Packing, memory: Packed) -> Tensor:
        states = self.self_attention(states, packing)
        states = self.cross_attention(states, packing, memory)
        output: Tensor = self.feed_forward(states)
        return output
