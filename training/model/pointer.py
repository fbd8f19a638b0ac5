"""The copy mechanism of a pointer-generator (See et al., 2017)."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from redraft.training.model.linear import Linear
from redraft.training.model.packing import Packed, Packing

_NEVER = -1e4  # a log-probability; finite, so that a token that cannot be copied has a finite gradient


class Copy(NamedTuple):
    """P(token) = gate * P_vocabulary(token) + (1 - gate) * the attention on its places in the source."""

    attention: Tensor  # (tokens, longest source), log-probabilities
    ids: Tensor  # (tokens, longest source)
    gate: Tensor  # (tokens,), a logit

    def mix_label(self, generated: Tensor, labels: Tensor) -> Tensor:
        """From the vocabulary's log-probability of each label, (tokens,), to the model's."""
        copied = self.attention.masked_fill(self.ids != labels[:, None], _NEVER).logsumexp(1)
        return torch.logaddexp(self.log_gate() + generated, nn.functional.logsigmoid(-self.gate) + copied)

    def mix(self, generated: Tensor) -> Tensor:
        """The same for every token: (tokens, outputs). A source token that is no output is never attended to."""
        gate = self.gate[:, None]
        copied = self.attention.exp() * torch.sigmoid(-gate)
        ids = self.ids.clamp(max=generated.shape[1] - 1)
        return (generated.exp() * gate.sigmoid()).scatter_add_(1, ids, copied).log()

    def log_gate(self) -> Tensor:
        return nn.functional.logsigmoid(self.gate)


class Copyable(NamedTuple):
    """What the pointer needs of the source, each (rows, longest, ...)."""

    keys: Tensor
    gates: Tensor
    ids: Tensor
    mask: Tensor


class Pointer(nn.Module):
    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.outputs = outputs
        self.query, self.key = Linear(width, width), Linear(width, width)
        # The gate reads the state and the attended source. The second is linear, so it is taken before attending.
        self.state_gate, self.source_gate = Linear(width, 1), Linear(width, 1)
        for layer in self.state_gate, self.source_gate:
            nn.init.zeros_(layer.weight)

    def read(self, memory: Packed, source: Tensor) -> Copyable:
        """`source` has the ids of the memory's tokens."""
        parts = (
            self.key(memory.values),
            self.source_gate(memory.values)[:, 0].float(),
            source,
            source < self.outputs,
        )
        return Copyable(*map(memory.packing.pad, parts))

    def forward(self, states: Tensor, packing: Packing, source: Copyable) -> Copy:
        scores = packing.pad(self.query(states) * states.shape[1] ** -0.5) @ source.keys.mT
        attention = (
            packing.pack(scores).float().masked_fill(~packing.spread(source.mask), _NEVER).log_softmax(1)
        )
        attended = (attention.exp() * packing.spread(source.gates)).sum(1)
        return Copy(attention, packing.spread(source.ids), self.state_gate(states)[:, 0] + attended)
