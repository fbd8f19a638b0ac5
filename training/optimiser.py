"""AdamW with gradient clipping, and a learning rate that is a function of the step."""

from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveInt
from torch import Tensor, nn, optim

from redraft.corpora.settings import Settings


class OptimiserSettings(Settings):
    steps: PositiveInt
    learning_rate: float = Field(5e-4, gt=0, le=1)
    warmup: NonNegativeInt = 100
    schedule: Literal["linear", "inverse_sqrt", "constant"] = "linear"
    weight_decay: float = Field(0.01, ge=0, allow_inf_nan=False)
    clip_norm: float = Field(1.0, gt=0, allow_inf_nan=False)

    def rate(self, step: int) -> float:
        """The learning rate of a step, counted from 1. It peaks at the last step of the warm-up."""
        peak = max(1, self.warmup)
        if step <= peak:
            return self.learning_rate * step / peak
        match self.schedule:
            case "linear":
                return self.learning_rate * (self.steps + 1 - step) / (self.steps + 1 - peak)
            case "inverse_sqrt":
                return self.learning_rate * float((peak / step) ** 0.5)
            case "constant":
                return self.learning_rate


class Optimiser:
    def __init__(self, network: nn.Module, settings: OptimiserSettings) -> None:
        self._settings = settings
        self._parameters = list(network.parameters())
        groups = [
            {"params": [p for p in self._parameters if p.dim() > 1], "weight_decay": settings.weight_decay},
            {"params": [p for p in self._parameters if p.dim() == 1], "weight_decay": 0.0},
        ]
        self._adam = optim.AdamW(groups, betas=(0.9, 0.98), fused=True)

    def descend(self, loss: Tensor, step: int) -> None:
        loss.backward()  # type: ignore[no-untyped-call]
        nn.utils.clip_grad_norm_(self._parameters, self._settings.clip_norm)
        for group in self._adam.param_groups:
            group["lr"] = self._settings.rate(step)
        self._adam.step()
        self._adam.zero_grad()
