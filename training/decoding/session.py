"""One batch in the middle of decoding. Every search feeds tokens here, and gets the likeliest next ones."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from redraft.training.data.framing import Example
from redraft.training.decoding.caches import History, Memory, Rows
from redraft.training.decoding.engine import BLOCK, Engine
from redraft.training.model.context import Context
from redraft.training.model.layers import DecoderLayer
from redraft.training.model.packing import Packed, Packing, filled, on_device
from redraft.training.model.pointer import Copyable


class Favour(NamedTuple):
    """A token whose score gets a bonus."""

    token: int
    bonus: float


class Session:
    def __init__(self, engine: Engine, examples: Sequence[Example]) -> None:
        self._engine, network = engine, engine.network
        source, context = engine.framing.encoder_inputs(examples, engine.device)
        embedded = [network.embeddings(part.values) for part in (source, context and context.tokens) if part]
        encoded, context = network.encode(source, context, embedded)
        layers = [layer for layer in network.decoder.layers if isinstance(layer, DecoderLayer)]
        self._source = Memory(encoded, [layer.cross_attention for layer in layers])
        gates = [layer.context_gate.attention for layer in layers if layer.context_gate]
        self._context = Context[Memory](Memory(context.tokens, gates), context.present) if context else None
        self._copyable = network.pointer.read(encoded, source.values) if network.pointer else None
        self._history = History(max(len(e.prefix) + len(e.source) for e in examples) + 4)
        self._sentences = len(examples)

    def feed(
        self,
        rows: Sequence[Sequence[int]],
        starts: Sequence[int],
        skip: int = 0,
        beams: Sequence[int] | None = None,
    ) -> Tensor:
        """Give each hypothesis its `rows` of tokens, from position `starts` on, and score what follows each.

        The first `skip` of each row are not scored. `beams` is how many hypotheses each sentence has, if not one.
        Returns (tokens, outputs and some impossible ones): log-probabilities, but for a constant in each row.
        """
        engine, network = self._engine, self._engine.network
        counts = [len(row) for row in rows]
        fed = Packed.of(rows, engine.device)
        positions = fed.packing.positions + self._tensor(filled(np.repeat(starts, counts)))
        packing = replace(fed.packing, positions=positions)
        self._history.expect(packing, max(start + count for start, count in zip(starts, counts, strict=True)))
        self._source.queries = by_sentence = self._group(counts, beams) if beams else packing
        if self._context:
            self._context.tokens.queries = by_sentence
        arguments = self._source, self._context, self._history
        # Positions are each hypothesis's own, and rows are sentences.
        states = network.decoder(
            network.embeddings(fed.values), replace(by_sentence, positions=positions), *arguments
        )
        if skip:
            states = states[
                self._tensor(filled(np.flatnonzero(np.concatenate([np.arange(n) >= skip for n in counts]))))
            ]
            by_sentence = self._group([count - skip for count in counts], beams)
        scores: Tensor = engine.output(states)
        if network.pointer:
            scores = network.pointer(states, by_sentence, self._copyable).mix(scores.float().log_softmax(1))
        return scores[: by_sentence.real]

    @staticmethod
    def log_totals(scores: Tensor) -> Tensor:
        """(tokens, 1): the constant that turns a row of scores into log-probabilities."""
        peaks = scores.amax(1, keepdim=True)
        return (scores - peaks).exp_().sum(1, keepdim=True).float().log_() + peaks

    def log_probabilities(self, scores: Tensor, rows: Sequence[int], tokens: Sequence[int]) -> list[float]:
        """Of one token in each of some rows."""
        scores = scores[self._tensor(np.array(rows))]
        own = scores.gather(1, self._tensor(np.array(tokens))[:, None])
        return (own - self.log_totals(scores))[:, 0].tolist()

    def best(self, scores: Tensor, favours: Sequence[Favour], count: int) -> tuple[Tensor, Tensor]:
        """Each row's `count` best tokens and the favoured one, with their scores: both (tokens, count + 1)."""
        tokens, bonuses = zip(*favours, strict=True)
        favoured = self._tensor(np.array(tokens))[:, None]
        unfavoured = scores.gather(1, favoured)
        own = unfavoured.float() + self._tensor(np.array(bonuses, np.float32))[:, None]
        scores.scatter_(1, favoured, -torch.inf)
        scores.index_fill_(1, self._engine.banned, -torch.inf)
        # `topk` is slow on wide rows, and the best tokens lie in the blocks with the best maxima.
        blocks = torch.unflatten(scores, 1, (-1, BLOCK))
        chosen = blocks.amax(2).topk(min(count, blocks.shape[1])).indices[:, :, None]
        inside = blocks.gather(1, chosen.expand(-1, -1, BLOCK)).flatten(1).float()
        values, places = inside.topk(min(count, inside.shape[1]))
        ids = chosen[:, :, 0].gather(1, places // BLOCK) * BLOCK + places % BLOCK
        scores.scatter_(1, favoured, unfavoured)
        return torch.cat([own, values], 1), torch.cat([favoured, ids], 1)

    def keep(self, hypotheses: Sequence[int], sentences: Sequence[int]) -> None:
        """Go on with these, by their present numbers. A hypothesis may be named several times."""
        self._history.keep(Rows(hypotheses, self._engine.device))
        if len(sentences) < self._sentences:
            self._sentences, rows = len(sentences), Rows(sentences, self._engine.device)
            self._source.keep(rows)
            if self._context:
                self._context.tokens.keep(rows)
                self._context = replace(self._context, present=self._context.present[rows.all])
            if self._copyable:
                self._copyable = Copyable(*(part[rows.all] for part in self._copyable))

    def _group(self, counts: Sequence[int], beams: Sequence[int] | None) -> Packing:
        if beams:
            counts = np.add.reduceat(counts, [0, *accumulate(beams[:-1])]).tolist()
        return Packing.of(counts, self._engine.device)

    def _tensor(self, array: np.ndarray) -> Tensor:
        return on_device(array, self._engine.device)
