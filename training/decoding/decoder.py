"""Decoding many examples, in batches of like length."""

from collections.abc import Iterator, Sequence
from itertools import chain
from math import ceil

import torch

from redraft.training.data.framing import Example
from redraft.training.decoding.beam import beam_search
from redraft.training.decoding.cursor import Output, Source
from redraft.training.decoding.engine import Engine
from redraft.training.decoding.greedy import Drafter, greedy
from redraft.training.decoding.lanes import side_by_side
from redraft.training.decoding.session import Session

_ROWS = {"cpu": 128, "cuda": 1024}  # hypotheses in a batch; one with a draft counts twice
_TOKENS = {"cpu": 6144, "cuda": 65536}  # and their source tokens
_SPARE = 16  # an output may be half as long again as its source, and this much more


class Decoder:
    def __init__(self, engine: Engine, beam: int = 1) -> None:
        self.engine, self.beam = engine, beam

    def decode(self, examples: Sequence[Example], keep_bias: float = 0.0) -> list[Output | None]:
        """Each example's output, in their order, or None if it did not end. All have one prefix."""
        batches = list(self._batches(examples))
        found = side_by_side(
            lambda numbers: self._search([examples[i] for i in numbers], keep_bias),
            batches,
            self.engine.device,
        )
        outputs = dict(zip(chain(*batches), chain(*found), strict=True))
        return [outputs[i] for i in range(len(examples))]

    def _batches(self, examples: Sequence[Example]) -> Iterator[list[int]]:
        kind, first = self.engine.device.type, 0
        order = sorted(range(len(examples)), key=lambda i: -len(examples[i].source))
        while first < len(order):
            tokens = self.beam * (len(examples[order[first]].source) + 1)
            most, left = (
                max(1, min(_ROWS[kind] // max(self.beam, 2), _TOKENS[kind] // tokens)),
                len(order) - first,
            )
            # Equal shares of what is left, so that no lane ends up waiting for the other.
            yield (numbers := order[first : first + ceil(left / ceil(left / most))])
            first += len(numbers)

    @torch.inference_mode()
    def _search(self, batch: list[Example], keep_bias: float) -> list[Output | None]:
        engine, prefix = self.engine, batch[0].prefix
        end, settings = engine.framing.vocabulary.end, engine.network.settings
        limits = (min(len(e.source) * 3 // 2 + _SPARE, settings.max_length - len(prefix) + 1) for e in batch)
        sources = [Source(e.source, end, keep_bias, limit) for e, limit in zip(batch, limits, strict=True)]
        with engine.machine.autocast():
            session = Session(engine, batch)
            if self.beam == 1:
                found = greedy(session, sources, prefix, Drafter(settings.width, engine.device.type))
            else:
                found = beam_search(session, sources, prefix, self.beam)
        return [Output(tokens[:-1], logs) if tokens[-1:] == [end] else None for tokens, logs in found]
