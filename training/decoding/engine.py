"""A model made ready for decoding on a device."""

import numpy as np
import torch
from torch import Tensor, nn

from redraft.training.data.framing import Framing
from redraft.training.machine import Machine
from redraft.training.model.linear import Linear
from redraft.training.model.packing import on_device
from redraft.training.model.transformer import Transformer
from redraft.training.model_folder import Model

BLOCK = 128  # the scores come in a whole number of blocks of this many tokens
_IMPOSSIBLE = -1e4


class FixedLinear(nn.Module):
    """A linear layer that no longer learns. On a CPU, its weights are laid out for oneDNN once, not in each call."""

    def __init__(self, weight: Tensor, bias: Tensor, machine: Machine) -> None:
        super().__init__()
        dtype = torch.bfloat16 if machine.bfloat16 else torch.float32
        self._weight, self._bias = (part.detach().to(machine.device, dtype) for part in (weight, bias))
        if self._weight.is_cpu and machine.bfloat16 and torch.ops.mkldnn._is_mkldnn_bf16_supported():
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight)

    def forward(self, states: Tensor) -> Tensor:
        states = states.to(self._bias.dtype)
        if not self._weight.is_mkldnn:
            return nn.functional.linear(states, self._weight, self._bias)
        output: Tensor = torch.ops.mkldnn._linear_pointwise(states, self._weight, self._bias, "none", [], "")
        return output


class Engine:
    def __init__(self, model: Model, machine: Machine) -> None:
        vocabulary, settings = model.vocabulary, model.config.model
        self.machine, self.device, self.framing = machine, machine.device, Framing(vocabulary, settings)
        network = Transformer.holding(
            model.network.state_dict(), settings, len(vocabulary), vocabulary.outputs
        )
        for parent in list(network.modules()):
            for name, child in parent.named_children():
                if isinstance(child, Linear):
                    setattr(parent, name, FixedLinear(child.weight, child.bias, machine))
        self.network = network.to(machine.device).eval()
        table, extra = network.embeddings.weight[: vocabulary.outputs], -vocabulary.outputs % BLOCK
        bias = nn.functional.pad(table.new_zeros(len(table)), (0, extra), value=_IMPOSSIBLE)
        self.output = FixedLinear(nn.functional.pad(table, (0, 0, 0, extra)), bias, machine)
        allowed = [*vocabulary.ordinary, vocabulary.end]
        self.banned = on_device(np.setdiff1d(np.arange(len(bias)), allowed), machine.device)
