"""One update of the weights from several batches, in one process or many."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Annotated, Literal

import numpy as np
import torch
from pydantic import Field, NonNegativeInt, PositiveInt
from torch import Tensor, nn, optim

from redraft.corpora.settings import Settings
from redraft.training.machine import Machine
from redraft.training.model.packing import on_device
from redraft.training.model.settings import Rate
from redraft.training.model.transformer import Batch, Transformer

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


class OptimiserSettings(Settings):
    optimiser: Literal["adam", "radam"] = "adam"
    learning_rate: float = Field(default=5e-4, gt=0, le=1)
    warmup: NonNegativeInt = 100
    schedule: Literal["linear", "inverse_sqrt", "constant"] = "linear"
    betas: tuple[Rate, Rate] = (0.9, 0.98)
    weight_decay: float = Field(default=0.01, ge=0, allow_inf_nan=False)
    clip_norm: Positive = 1.0
    label_smoothing: Rate = 0.1
    accumulate: PositiveInt = 1  # batches in a step, in each process

    def rate(self, step: int, spent: float) -> float:
        """The learning rate of a step, counted from 1, before which the share `spent` of the budget is gone."""
        peak = max(1, self.warmup)
        match self.schedule:
            case "linear":
                decay = 1 - spent
            case "inverse_sqrt":
                decay = min(1.0, (peak / step) ** 0.5)
            case "constant":
                decay = 1.0
        return self.learning_rate * min(1.0, step / peak) * decay


class Optimiser:
    def __init__(self, network: Transformer, settings: OptimiserSettings, machine: Machine) -> None:
        self._settings, self._machine = settings, machine
        self._parameters = dict(network.named_parameters())
        groups = [
            {
                "params": [p for p in network.parameters() if p.dim() > 1],
                "weight_decay": settings.weight_decay,
            },
            {"params": [p for p in network.parameters() if p.dim() == 1], "weight_decay": 0.0},
        ]
        self._optimiser = (
            optim.AdamW(groups, betas=settings.betas, fused=True)
            if settings.optimiser == "adam"
            else optim.RAdam(groups, betas=settings.betas, decoupled_weight_decay=True, foreach=True)
        )
        self._network: nn.Module = network
        self._shared = None
        if machine.processes > 1:  # a batch without context leaves the context parts without a gradient
            self._network = self._shared = nn.parallel.DistributedDataParallel(
                network, find_unused_parameters=network.settings.is_multi_encoder
            )

    def step(self, batches: Sequence[tuple[Batch, int]], rate: float) -> Tensor:
        """Descend on batches, each with the seed of its dropout. The host never waits for the device.

        Returns this process's share of the mean loss a label, or NaN if the gradient was not finite.
        """
        machine = self._machine
        own = np.array(sum(batch.size for batch, _ in batches), np.float32)
        labels = machine.sum(on_device(own, machine.device))
        self._network.train()
        total = torch.zeros((), device=machine.device)
        for i, (batch, seed) in enumerate(batches, 1):
            torch.manual_seed(seed)
            with self._shared.no_sync() if self._shared and i < len(batches) else nullcontext():
                with machine.autocast():
                    loss = self._network(batch, self._settings.label_smoothing) / labels
                (loss * machine.processes).backward()  # DDP takes the mean of the processes' gradients
            total += loss.detach()
        norm = nn.utils.clip_grad_norm_(self._parameters.values(), self._settings.clip_norm, foreach=True)
        for group in self._optimiser.param_groups:
            group["lr"] = rate
        self._optimiser.step()
        self._optimiser.zero_grad()
        return total + 0 * norm

    def state(self) -> dict[str, Tensor]:
        known = self._optimiser.state
        return {
            f"{name}/{key}": value
            for name, p in self._parameters.items()
            for key, value in known.get(p, {}).items()
        }

    def restore(self, state: dict[str, Tensor]) -> None:
        order = [id(p) for group in self._optimiser.param_groups for p in group["params"]]
        stored = self._optimiser.state_dict()
        for label, value in state.items():
            name, key = label.split("/")
            stored["state"].setdefault(order.index(id(self._parameters[name])), {})[key] = value
        self._optimiser.load_state_dict(stored)
