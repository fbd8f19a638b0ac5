"""One stage of training: its settings and its data."""

import math
import zlib
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveInt, model_validator

from redraft.corpora.corpus import Corpus
from redraft.corpora.errors import RedraftError
from redraft.corpora.settings import Settings
from redraft.training.data.batches import Batches, BatchSettings
from redraft.training.data.framing import Framing
from redraft.training.data.token_cache import TokenCache
from redraft.training.optimiser import OptimiserSettings, Positive


def _weigh_alike(given: Any) -> Any:
    names = [given] if isinstance(given, str) else given
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        return given
    if repeated := [name for name in names if names.count(name) > 1]:
        raise ValueError(
            f"{repeated[0]!r} stands twice. To repeat a table, give it a weight: {{{repeated[0]}: 2}}."
        )
    return dict.fromkeys(names, 1.0)


Weights = Annotated[dict[str, Annotated[Positive, Field(le=1000)]], BeforeValidator(_weigh_alike)]


class ValidationSettings(Settings):
    tables: list[str] | None = None
    split: str = "validation"
    metric: Literal["loss", "errant", "m2", "gleu", "char-f", "c-f1"] = (
        "loss"  # decides which checkpoint is best
    )
    rows: PositiveInt = 1000  # about how many of each table are decoded, for a metric and for tuning
    every: PositiveInt = 500
    patience: PositiveInt | None = None  # validations in a row without a new best, before the stage ends
    average: PositiveInt = 1  # the stage ends with the mean of this many best checkpoints


class StageSettings(BatchSettings, OptimiserSettings):
    tables: Weights = Field(min_length=1)
    skip: bool = False
    edit_weight: Positive = 1  # of the training loss where the target leaves the source
    # The budget: the stage ends at whichever is spent first.
    steps: PositiveInt | None = None
    epochs: Positive | None = None
    minutes: Positive | None = None
    validation: ValidationSettings = ValidationSettings()

    @model_validator(mode="after")
    def _has_budget(self) -> Self:
        if not (self.steps or self.epochs or self.minutes):
            raise ValueError("give a budget: steps, epochs or minutes.")
        return self

    def validation_tables(self, corpus: Corpus) -> list[str]:
        """The tables named for validation, or else those of the stage's own that have the split."""
        if self.validation.tables is not None:
            return self.validation.tables
        having = [table for table in self.tables if self.validation.split in corpus.table(table).splits]
        if not having and self.validation.split != ValidationSettings().split:
            # A split that was asked for by name must be reported missing, not skipped.
            return list(self.tables)
        return having

    def reads_context(self, corpus: Corpus) -> bool:
        return self.context and any(corpus.table(table).context for table in self.tables)


class Stage:
    """A stage with its data tokenised."""

    def __init__(
        self,
        name: str,
        settings: StageSettings,
        cache: TokenCache,
        framing: Framing,
        seed: int,
        processes: int,
    ) -> None:
        self.name, self.settings, self.framing = name, settings, framing
        # By name, so that skipping another stage changes no batch.
        self.seed = (seed, zlib.crc32(name.encode()))
        self.reads_context = settings.reads_context(cache.corpus)
        # Context parts that this stage does not train must not disturb its validation.
        batching = settings.model_copy(update={"context": self.reads_context})

        def batches(tables: dict[str, float], split: str) -> Batches:
            found = Batches(tables, split, cache, framing, batching, self.seed)
            if not found.examples:
                raise RedraftError(
                    f"stage {name}: all {found.too_long} {split} examples of {', '.join(tables)} have over "
                    f"{framing.settings.max_length} tokens. Raise model.max_length, or use a view with shorter rows."
                )
            return found

        self.training = batches(settings.tables, "train")
        held_out = dict.fromkeys(settings.validation_tables(cache.corpus), 1.0)
        self.scorable = [table for table in held_out if cache.corpus.table(table).view != "unpaired"]
        self.validation = batches(held_out, settings.validation.split) if held_out else None
        by_epochs = settings.epochs and math.ceil(
            settings.epochs * self.training.count() / (settings.accumulate * processes)
        )
        self.steps = min((int(limit) for limit in (settings.steps, by_epochs) if limit), default=None)

    def spent(self, steps: int, seconds: float) -> float:
        """The share of the budget that is gone."""
        minutes = self.settings.minutes
        return max(steps / self.steps if self.steps else 0.0, seconds / 60 / minutes if minutes else 0.0)
