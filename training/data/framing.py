"""How an example's tokens are laid before the model: the special tokens, the context and the switches."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch

from redraft.training.model.context import Context
from redraft.training.model.packing import CPU, Packed, filled, on_device
from redraft.training.model.settings import ModelSettings
from redraft.training.model.transformer import Batch
from redraft.training.vocabulary import Vocabulary


class Example(NamedTuple):
    source: list[int]
    labels: list[int]  # the target and the end token, or a masked span
    prefix: list[int]  # forced, never predicted or scored
    context: Sequence[list[int]] = ()  # oldest first


@dataclass(frozen=True)
class Framing:
    vocabulary: Vocabulary
    settings: ModelSettings

    @cached_property
    def margin(self) -> int:
        """The special tokens around a source or a context."""
        return len(self._frame([[]]))

    def prefix(self, tasks: Collection[str]) -> list[int]:
        """The decoder's start, with the switches of section 4.2 of the revision paper."""
        vocabulary = self.vocabulary
        return [
            vocabulary.start,
            *(vocabulary.switch_ids(tasks) if self.settings.switches else ()),
            *vocabulary.opening,
        ]

    def encoder_inputs(
        self, examples: Sequence[Example], device: torch.device = CPU
    ) -> tuple[Packed, Context[Packed] | None]:
        if self.settings.context == "concat":  # section 2.2 of the GEC paper
            return Packed.of([self._frame([*e.context, e.source]) for e in examples], device), None
        source = Packed.of([self._frame([example.source]) for example in examples], device)
        present = np.array([bool(example.context) for example in examples])
        if not self.settings.is_multi_encoder or not present.any():
            return source, None
        context = Packed.of([self._frame(example.context) for example in examples], device)
        return source, Context(context, on_device(present, device))

    def batch(self, examples: Sequence[Example], device: torch.device = CPU, edit_weight: float = 1) -> Batch:
        inputs = [example.prefix + example.labels[:-1] for example in examples]
        counts = np.array([len(example.labels) for example in examples])
        skipped = np.cumsum([len(example.prefix) - 1 for example in examples])
        return Batch(
            *self.encoder_inputs(examples, device),
            inputs=Packed.of(inputs, device),
            labels=Packed.of([example.labels for example in examples], device),
            scored=on_device(filled(np.arange(counts.sum()) + np.repeat(skipped, counts)), device),
            weights=None
            if edit_weight == 1
            else on_device(np.where(self._edited(examples), edit_weight, 1).astype(np.float32), device),
        )

    def _edited(self, examples: Sequence[Example]) -> list[bool]:
        """For each label, whether it leaves the source: there it does not follow the label before it."""
        edited = []
        for example in examples:
            kept = set(pairwise([-1, *example.source, self.vocabulary.end]))
            edited += [pair not in kept for pair in pairwise([-1, *example.labels])]
        return edited

    def _frame(self, sentences: Sequence[list[int]]) -> list[int]:
        ids = list(self.vocabulary.opening)
        for i, sentence in enumerate(sentences):
            ids += [self.vocabulary.separator, *sentence] if i else sentence
        return [*ids, self.vocabulary.end]
