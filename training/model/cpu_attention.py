"""Attention on a CPU, as plain batched products. torch's fused kernel is several times slower backwards."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from redraft.training.model.dropout import dropout
from redraft.training.model.packing import Packing

_VECTOR = 32  # softmax is up to ten times as fast on rows of a multiple of this
_SCORES_AT_ONCE = 1 << 20  # so that they stay in the cache between one operation and the next
_HIDDEN = -1e9


class _Layout(NamedTuple):
    """Between (tokens * parts * heads, head width) and (parts * rows * heads * length, head width)."""

    places: Tensor  # of each packed vector among the padded
    origins: Tensor  # of each padded vector among the packed
    padding: Tensor  # the padded places that have none
    real: int  # the packed vectors before the fillers'


def _layout(packing: Packing, parts: int, heads: int, length: int) -> _Layout:
    if (key := (parts, heads, length)) not in packing.derived:
        rows, longest = packing.mask.shape
        token = (packing.slots // longest * heads * length + packing.positions)[:, None, None]
        places = (
            token + (torch.arange(parts)[:, None] * rows * heads + torch.arange(heads)) * length
        ).flatten()
        real = packing.real * parts * heads
        origins = torch.full((parts * rows * heads * length,), -1).index_copy_(
            0, places[:real], torch.arange(real)
        )
        packing.derived[key] = _Layout(places, origins.clamp(min=0), (origins < 0).nonzero()[:, 0], real)
    layout: _Layout = packing.derived[key]
    return layout


class _Move(torch.autograd.Function):
    """Pads or packs. Each is the other's gradient, and both are gathers, which a CPU does by `memcpy`."""

    @staticmethod
    def forward(context: Any, vectors: Tensor, layout: _Layout, pads: bool) -> Tensor:
        context.arguments = layout, not pads
        if pads:
            return vectors.index_select(0, layout.origins).index_fill_(0, layout.padding, 0)
        packed = vectors.index_select(0, layout.places)
        packed[layout.real :] = 0
        return packed

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        return _move(gradient.contiguous(), *context.arguments), None, None


def _move(vectors: Tensor, layout: _Layout, pads: bool) -> Tensor:
    moved: Tensor = _Move.apply(vectors, layout, pads)  # type: ignore[no-untyped-call]
    return moved


def attend_on_cpu(
    query: Tensor, key_value: Tensor, queries: Packing, keys: Packing, heads: int, causal: bool, rate: float
) -> Tensor:
    size = query.shape[1] // heads
    rows, length = len(queries.mask), -(-queries.mask.shape[1] // 4) * 4
    key_length = -(-keys.mask.shape[1] // _VECTOR) * _VECTOR
    layout = _layout(queries, 1, heads, length)
    padded_query = _move((query * size**-0.5).view(-1, size), layout, True).view(rows, heads, length, size)
    both = _move(key_value.view(-1, size), _layout(keys, 2, heads, key_length), True)
    key, value = both.view(2, rows, heads, key_length, size).unbind()
    if causal:
        bias = query.new_full((length, key_length), _HIDDEN).triu_(1).expand(rows, 1, -1, -1)
    else:
        bias = query.new_full((rows, 1, 1, key_length), _HIDDEN)
        bias[:, 0, 0, : keys.mask.shape[1]].masked_fill_(keys.mask, 0)

    at_once = max(1, _SCORES_AT_ONCE // (heads * length * key_length))
    mixed = []
    for q, k, v, hidden in zip(
        *(part.split(at_once) for part in (padded_query, key, value, bias)), strict=True
    ):
        weights = (q @ k.mT).add_(hidden).softmax(-1)
        mixed.append(dropout(weights, rate, True) @ v)
    return _move(torch.cat(mixed).view(-1, size), layout, False).view(query.shape)
