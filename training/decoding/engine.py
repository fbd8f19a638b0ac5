"""A model made ready for decoding on a device."""

import numpy as np
from torch import nn

from redraft.training.data.framing import Framing
from redraft.training.decoding.fixed_linear import FixedLinear, Int8Linear
from redraft.training.machine import Machine
from redraft.training.model.linear import Linear
from redraft.training.model.packing import on_device
from redraft.training.model.transformer import Transformer
from redraft.training.model_folder import Model

BLOCK = 128  # the scores come in a whole number of blocks of this many tokens
_IMPOSSIBLE = -1e4


class Engine:
    def __init__(self, model: Model, machine: Machine) -> None:
        fixed = Int8Linear if machine.int8 else FixedLinear
        vocabulary, settings = model.vocabulary, model.config.model
        self.machine, self.device, self.framing = machine, machine.device, Framing(vocabulary, settings)
        network = Transformer.holding(
            model.network.state_dict(), settings, len(vocabulary), vocabulary.outputs
        )
        for parent in list(network.modules()):
            for name, child in parent.named_children():
                if isinstance(child, Linear):
                    setattr(parent, name, fixed(child.weight, child.bias, machine))
        self.network = network.to(machine.device).eval()
        table, extra = network.embeddings.weight[: vocabulary.outputs], -vocabulary.outputs % BLOCK
        bias = nn.functional.pad(table.new_zeros(len(table)), (0, extra), value=_IMPOSSIBLE)
        self.output = fixed(nn.functional.pad(table, (0, 0, 0, extra)), bias, machine)
        allowed = [*vocabulary.ordinary, vocabulary.end]
        self.banned = on_device(np.setdiff1d(np.arange(len(bias)), allowed), machine.device)
