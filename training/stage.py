"""One stage of training: its settings, its data and its loop."""

import math
import time
from collections.abc import Iterator
from typing import Annotated

import torch
from pydantic import AfterValidator, Field, PositiveInt

from redraft.corpora.errors import RedraftError
from redraft.corpora.manifest import Corpus
from redraft.corpora.settings import Settings
from redraft.training.batches import Batches
from redraft.training.events import Event, StageStarted, Stepped, Validated
from redraft.training.layers import Rate
from redraft.training.optimiser import Optimiser, OptimiserSettings
from redraft.training.token_cache import TokenCache
from redraft.training.transformer import Transformer


def distinct(names: list[str]) -> list[str]:
    for name in names:
        if names.count(name) > 1:
            raise ValueError(f"{name!r} stands twice. Give each name once.")
    return names


Tables = Annotated[list[str], AfterValidator(distinct)]


class ValidationSettings(Settings):
    tables: Tables | None = None
    split: str = "validation"
    every: PositiveInt = 500


class StageSettings(OptimiserSettings):
    name: str = Field(min_length=1)
    tables: Tables = Field(min_length=1)
    batch_tokens: PositiveInt = 4096
    label_smoothing: Rate = 0.1
    validation: ValidationSettings = ValidationSettings()

    def validation_tables(self, corpus: Corpus) -> list[str]:
        """The tables named for validation, or else those of the stage's own that have the split."""
        if self.validation.tables is not None:
            return self.validation.tables
        having = [table for table in self.tables if self.validation.split in corpus.table(table).splits]
        if not having and self.validation.split != ValidationSettings().split:
            return self.tables  # a split that was asked for by name must be reported missing, not skipped
        return having


class Stage:
    """A stage with its data tokenised."""

    def __init__(self, settings: StageSettings, cache: TokenCache, max_length: int, seed: int) -> None:
        def batches(tables: list[str], split: str) -> Batches:
            found = Batches(
                cache, tables, split, max_length=max_length, batch_tokens=settings.batch_tokens, seed=seed
            )
            if not found.examples:
                raise RedraftError(
                    f"stage {settings.name}: all {found.too_long} {split} examples of {', '.join(tables)} "
                    f"have over {max_length} tokens. Raise model.max_length, or use a view with shorter rows."
                )
            return found

        self.settings = settings
        self._training = batches(settings.tables, "train")
        held_out = settings.validation_tables(cache.corpus)
        self._validation = batches(held_out, settings.validation.split) if held_out else None

    def fit(self, network: Transformer) -> Iterator[Event]:
        """Train `network` in place, with a fresh optimiser."""
        settings, training, validation = self.settings, self._training, self._validation
        yield StageStarted(
            settings.name,
            settings.steps,
            training.examples,
            training.too_long,
            validation.examples if validation else 0,
            validation.too_long if validation else 0,
        )
        optimiser = Optimiser(network, settings)
        for step in range(settings.steps + 1):
            if step:
                yield self._step(network, optimiser, step)
            if validation and (step % settings.validation.every == 0 or step == settings.steps):
                yield Validated(settings.name, step, self._finite(validation_loss(network, validation), step))

    def _step(self, network: Transformer, optimiser: Optimiser, step: int) -> Stepped:
        started = time.perf_counter()
        batch = self._training.at(step - 1)
        network.train()
        loss = network(batch, self.settings.label_smoothing)
        value = self._finite(loss.item(), step)
        optimiser.descend(loss, step)
        seconds = time.perf_counter() - started
        return Stepped(self.settings.name, step, value, self.settings.rate(step), batch.tokens, seconds)

    def _finite(self, loss: float, step: int) -> float:
        if not math.isfinite(loss):
            raise RedraftError(
                f"stage {self.settings.name}: the loss is {loss} at step {step}, so no model is saved. "
                "Lower learning_rate or lengthen warmup."
            )
        return loss


@torch.no_grad()
def validation_loss(network: Transformer, batches: Batches) -> float:
    """Nats a target token, over every example."""
    network.eval()
    total, tokens = 0.0, 0
    for batch in batches.first_epoch():
        total += network(batch).item() * len(batch.labels)
        tokens += len(batch.labels)
    return total / tokens
