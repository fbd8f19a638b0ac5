"""Dropout on packed states. Attention drops its own weights, inside `attend`."""

from torch import Tensor, nn
from torch.nn.functional import dropout


class Dropout(nn.Module):
    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, states: Tensor) -> Tensor:
        return dropout(states, self.rate, self.training)
