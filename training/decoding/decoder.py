"""Decoding many examples, in batches of like length."""

from collections.abc import Sequence

import torch

from redraft.training.data.framing import Example
from redraft.training.decoding.beam import beam_search
from redraft.training.decoding.cursor import Output, Source
from redraft.training.decoding.engine import Engine
from redraft.training.decoding.greedy import Drafter, greedy
from redraft.training.decoding.session import Session

_TOKENS_PER_PASS = {"cpu": 256, "cuda": 8192}  # about where a pass's fixed cost stops mattering
_ROWS = {"cpu": 128, "cuda": 1024}  # hypotheses in a batch
_TOKENS = {"cpu": 6144, "cuda": 65536}  # and their source tokens
_SPARE = 16  # an output may be half as long again as its source, and this much more


class Decoder:
    def __init__(self, engine: Engine, beam: int = 1, draft: bool = True) -> None:
        self.engine, self.beam = engine, beam
        self._drafter = Drafter(_TOKENS_PER_PASS[engine.device.type] if draft else 0)

    @torch.inference_mode()
    def decode(self, examples: Sequence[Example], keep_bias: float = 0.0) -> list[Output | None]:
        """Each example's output, in their order, or None if it did not end. All have one prefix."""
        engine, kind = self.engine, self.engine.device.type
        end, longest = engine.framing.vocabulary.end, engine.network.settings.max_length
        order = sorted(range(len(examples)), key=lambda i: -len(examples[i].source))
        outputs: list[Output | None] = [None] * len(examples)
        first = 0
        while first < len(order):
            rows = min(_ROWS[kind], _TOKENS[kind] // (len(examples[order[first]].source) + 1))
            numbers = order[first : first + max(1, rows // self.beam)]
            first += len(numbers)
            batch = [examples[i] for i in numbers]
            prefix = batch[0].prefix
            limits = (min(len(e.source) * 3 // 2 + _SPARE, longest - len(prefix) + 1) for e in batch)
            sources = [
                Source(e.source, end, keep_bias, limit) for e, limit in zip(batch, limits, strict=True)
            ]
            with engine.machine.autocast():
                session = Session(engine, batch)
                if self.beam == 1:
                    found = greedy(session, sources, prefix, self._drafter)
                else:
                    found = beam_search(session, sources, prefix, self.beam)
            for i, (tokens, log_probabilities) in zip(numbers, found, strict=True):
                outputs[i] = Output(tokens[:-1], log_probabilities) if tokens[-1:] == [end] else None
        return outputs
