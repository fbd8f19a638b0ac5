"""The training loop of one stage."""

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
import torch
from torch import Tensor

from redraft.corpora.errors import RedraftError
from redraft.training.checkpoint import Checkpoints, Progress
from redraft.training.events import StageEnded, StageStarted, Stepped, Validated
from redraft.training.logs import Logs
from redraft.training.machine import Machine
from redraft.training.model.packing import on_device
from redraft.training.model.transformer import Transformer
from redraft.training.optimiser import Optimiser
from redraft.training.stage import Stage

STEPS_BETWEEN_SYNCS = {"cpu": 1, "cuda": 20}  # reading a loss makes the host wait for a GPU


class Stopped(RedraftError):
    """A signal ended the run, after a checkpoint."""


@dataclass
class Fitting:
    """All processes take the same decisions, from figures that they have summed."""

    stage: Stage
    network: Transformer
    machine: Machine
    checkpoints: Checkpoints
    logs: Logs
    progress: Progress
    checkpoint_seconds: float
    measure: Callable[[], float] | None  # decodes the validation data, if a metric picks the best checkpoint
    _signalled: threading.Event = field(default_factory=threading.Event)

    def run(self, optimiser_state: dict[str, Tensor]) -> Progress:
        """Train the network in place, and end with its best weights. Returns the next stage's progress."""
        stage, progress, validation = self.stage, self.progress, self.stage.validation
        self._optimiser = Optimiser(self.network, stage.settings, self.machine)
        self._optimiser.restore(optimiser_state)
        held_out = (validation.examples, validation.too_long) if validation else (0, 0)
        counts = stage.training.examples, stage.training.too_long, *held_out
        self.logs.emit(StageStarted(stage.name, progress.step, stage.steps, *counts))
        if validation and not progress.step:
            self.logs.emit(Validated(stage.name, 0, self._validation_loss()))
        saved_at = progress.seconds
        with self._catching_signals():
            while not self._is_over():
                stops = self._take_steps()
                validates = validation and (
                    progress.step % stage.settings.validation.every == 0 or self._is_over()
                )
                if validates:
                    self._validate()
                if stops or (
                    not self._is_over()
                    and (validates or progress.seconds - saved_at >= self.checkpoint_seconds)
                ):
                    self._save(progress, self._optimiser.state())
                    saved_at = progress.seconds
                if stops:
                    raise Stopped(
                        f"stopped at step {progress.step:,} of stage {stage.name}. The same command resumes it."
                    )
        return self._finish()

    def _is_over(self) -> bool:
        return self._is_stale() or self.stage.spent(self.progress.step, self.progress.seconds) >= 1

    def _is_stale(self) -> bool:
        return self.progress.stale >= (self.stage.settings.validation.patience or math.inf)

    def _take_steps(self) -> bool:
        """Train until the host must look at the losses. Returns whether some process was asked to stop."""
        stage, progress, machine = self.stage, self.progress, self.machine
        every, first, started = stage.settings.validation.every, progress.step, time.perf_counter()
        count = min(
            STEPS_BETWEEN_SYNCS[machine.device.type], every - first % every, (stage.steps or 2**62) - first
        )
        rates = [
            stage.settings.rate(step + 1, stage.spent(step, progress.seconds))
            for step in range(first, first + count)
        ]
        losses, tokens = zip(*map(self._step, rates), strict=True)
        extras = on_device(np.array([*tokens, self._signalled.is_set()], np.float32), machine.device)
        figures = machine.sum(torch.cat([torch.stack(losses), extras])).tolist()
        elapsed = torch.tensor(time.perf_counter() - started, device=machine.device)
        seconds = machine.sum(elapsed).item() / machine.processes / count
        for rate, loss, read in zip(rates, figures[:count], figures[count:-1], strict=True):
            progress.step, progress.seconds = progress.step + 1, progress.seconds + seconds
            spent = min(1.0, stage.spent(progress.step, progress.seconds))
            self.logs.emit(
                Stepped(stage.name, progress.step, spent, self._finite(loss), rate, int(read), seconds)
            )
        return bool(figures[-1])

    def _step(self, rate: float) -> tuple[Tensor, int]:
        """The processes deal out consecutive batches, so two of them do what one does with twice the batches."""
        stage, machine = self.stage, self.machine
        batches = []
        for i in range(stage.settings.accumulate * machine.processes):
            place = self.progress.place
            if i % machine.processes == machine.rank:
                seed = int(np.random.SeedSequence([*stage.seed, 2, *place]).generate_state(1)[0])
                batches.append(
                    (
                        stage.framing.batch(
                            stage.training.at(place), machine.device, stage.settings.edit_weight
                        ),
                        seed,
                    )
                )
            self.progress.place = stage.training.after(place)
        return self._optimiser.step(batches, rate), sum(batch.tokens for batch, _ in batches)

    def _validate(self) -> None:
        progress, loss = self.progress, self._validation_loss()
        score = None
        if self.measure:
            own = self.measure() if self.machine.leads else 0.0
            score = self.machine.sum(
                torch.tensor(own, dtype=torch.float64, device=self.machine.device)
            ).item()
        self.logs.emit(Validated(self.stage.name, progress.step, loss, score))
        entry = (loss if score is None else -score, progress.step)
        progress.best = sorted([*progress.best, entry])[: self.stage.settings.validation.average]
        progress.stale = 0 if progress.best[0][1] == progress.step else progress.stale + 1
        if entry in progress.best and self.machine.leads:
            self.checkpoints.save_best(progress, self.network.state_dict())

    @torch.no_grad()
    def _validation_loss(self) -> float:
        machine, batches = self.machine, self.stage.validation
        self.network.eval()
        totals = torch.zeros(2, dtype=torch.float64, device=machine.device)
        with machine.autocast():
            for examples in batches.once(machine.rank, machine.processes) if batches else ():
                batch = self.stage.framing.batch(examples, machine.device)
                totals[0] += self.network(batch)
                totals[1] += batch.size
        loss, labels = machine.sum(totals).tolist()
        return self._finite(loss / labels)

    def _finish(self) -> Progress:
        progress, best = self.progress, self.progress.best
        kept = sorted(step for _, step in best) or [progress.step]
        if kept != [progress.step]:
            self.machine.wait()  # for the first process to have written them
            self.network.load_state_dict(self.checkpoints.average(progress.stage, kept))
            self.machine.wait()  # before it deletes them
        loss = self._validation_loss() if len(best) > 1 or self.measure else best[0][0] if best else None
        self.logs.emit(StageEnded(self.stage.name, progress.step, self._is_stale(), kept, loss))
        self._save(
            following := Progress(stage=progress.stage + 1, context_started=progress.context_started), {}
        )
        return following

    def _save(self, progress: Progress, optimiser_state: dict[str, Tensor]) -> None:
        if self.machine.leads:
            progress.log_size = self.logs.size()
            self.checkpoints.save(progress, self.network.state_dict(), optimiser_state)
        self.machine.wait()

    def _finite(self, loss: float) -> float:
        if not math.isfinite(loss):
            saved = f" The last good weights are in {self.checkpoints.folder}, which `start_from` accepts."
            raise RedraftError(
                f"stage {self.stage.name}: the loss or its gradient is not finite at step {self.progress.step}. "
                f"Lower learning_rate or lengthen warmup.{saved if self.checkpoints.exists() else ''}"
            )
        return loss

    @contextmanager
    def _catching_signals(self) -> Iterator[None]:
        """Only the main thread may handle signals."""
        kinds = (
            (signal.SIGTERM, signal.SIGINT) if threading.current_thread() is threading.main_thread() else ()
        )
        before = [signal.signal(kind, lambda *_: self._signalled.set()) for kind in kinds]
        try:
            yield
        finally:
            for kind, handler in zip(kinds, before, strict=True):
                signal.signal(kind, handler)
