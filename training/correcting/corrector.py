"""`Corrector`: raw text in, corrected text and edits out."""

import math
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from redraft.corpora.alignment import align
from redraft.corpora.edits import Edit, apply_edits
from redraft.corpora.errors import RedraftError
from redraft.corpora.grouping import in_groups
from redraft.corpora.languages.stops import final_stop
from redraft.training.correcting.confidence import Proposal
from redraft.training.correcting.guards import CUT_SHORT, NO_END, TOO_LONG, RareCharacters, is_cut_short
from redraft.training.correcting.joining import settle
from redraft.training.correcting.layout import onto_layout, plain
from redraft.training.correcting.passages import Cutter, Passage
from redraft.training.correcting.tasks import choose_tasks, reads_sentences
from redraft.training.decoding.cursor import Output
from redraft.training.decoding.decoder import Decoder
from redraft.training.decoding.engine import Engine
from redraft.training.machine import Device, Machine, Precision, keep_freed_memory
from redraft.training.model_folder import Model

ContextUse = Literal["given", "shuffled", "none"]
CHARACTERS_AT_ONCE = 200_000  # enough passages to fill batches of like length
MOST_BEAM = 256


class Flag(NamedTuple):
    """A stretch of the source that came back unchanged because something went wrong."""

    start: int
    end: int
    reason: str


class Correction(NamedTuple):
    source: str
    text: str
    edits: list[Edit]  # offsets into `source`; applied, they give `text`
    flags: list[Flag]


class _Decoded(NamedTuple):
    text: str
    passages: list[Passage]
    proposals: list[Proposal | str | None]  # or a flag's reason, or none for a passage that was copied


class Corrector:
    """Corrects documents with a model folder or a finished run. Whatever it does not correct stays as it is.

    `tasks` are the switches to turn on. `keep_bias` and `min_confidence` replace the model's own;
    more of either means fewer edits.
    """

    def __init__(
        self,
        model: str | Path | Model,
        tasks: Sequence[str] | None = None,
        beam: int = 1,
        keep_bias: float | None = None,
        precision: Precision = "auto",
        device: Device = "auto",
        min_confidence: float | None = None,
    ) -> None:
        if not 1 <= beam <= MOST_BEAM:
            raise RedraftError(f"the beam must be from 1 to {MOST_BEAM}, but it is {beam}.")
        if keep_bias is not None and not math.isfinite(keep_bias):
            raise RedraftError(f"the keep bias must be a number, but it is {keep_bias}.")
        if min_confidence is not None and not 0 <= min_confidence <= 1:
            raise RedraftError(f"the least confidence must be from 0 to 1, but it is {min_confidence}.")
        model = model if isinstance(model, Model) else Model.load(model)
        self.config = config = model.config
        self.tasks = choose_tasks(config, [tasks] if isinstance(tasks, str) else tasks)
        self.keep_bias = config.keep_bias if keep_bias is None else keep_bias
        self.min_confidence = config.min_confidence if min_confidence is None else min_confidence
        keep_freed_memory()
        engine = Engine(model, Machine.choose(device, precision))
        self.decoder, self._vocabulary = Decoder(engine, beam), model.vocabulary
        self._by_sentence = reads_sentences(config, self.tasks)
        self._cutter = Cutter(
            engine.framing, config.language, self._by_sentence, engine.framing.prefix(self.tasks)
        )
        self._rare = RareCharacters(model.vocabulary)

    def correct(self, text: str) -> Correction:
        """One document."""
        return next(self.correct_all([text]))

    def correct_all(self, texts: Iterable[str], context: ContextUse = "given") -> Iterator[Correction]:
        """Many documents, in order and in shared batches. `context` can withhold or shuffle it, to show its worth."""
        return (found for [found] in self.correct_at([self.min_confidence], texts, context))

    def correct_at(
        self, confidences: Sequence[float], texts: Iterable[str], context: ContextUse = "given"
    ) -> Iterator[list[Correction]]:
        """Each document at several values of `min_confidence`, from one decoding."""
        for group in _groups(texts):
            for decoded in self._decode(group, [], context):
                yield [self._assemble(decoded, confidence) for confidence in confidences]

    def correct_stream(self, lines: Iterable[str]) -> Iterator[Correction]:
        """One document of any length, from its lines with their ends, as corrections of one stretch after another."""
        before: list[list[int]] = []
        for group in _groups(
            lines, may_end=lambda line: not line.strip() or final_stop(line.strip()) is not None
        ):
            [decoded] = self._decode(["".join(group)], before, "given")
            yield self._assemble(decoded, self.min_confidence)

    def _decode(self, texts: list[str], before: list[list[int]], use: ContextUse) -> Iterator[_Decoded]:
        """`before` has the sentences that precede the first text, and is left with those that end the last."""
        documents = [self._cutter.cut(text) for text in texts]
        reach = self.config.model.sentences_read if self._by_sentence and use != "none" else 0
        contexts = []
        for number, passages in enumerate(documents):
            if number:
                before.clear()
            for passage in passages:
                contexts.append(before[:])
                before[:] = [*before, passage.tokens][-reach:] if reach else []
        if use == "shuffled":
            present = [context for context in contexts if context]
            random.Random(0).shuffle(present)
            contexts = [context and present.pop() for context in contexts]
        tokens = (passage.tokens for passages in documents for passage in passages)
        examples = [self._cutter.example(*pair) for pair in zip(tokens, contexts, strict=True)]
        decoded = iter(self.decoder.decode([example for example in examples if example], self.keep_bias))
        outputs = iter([next(decoded) if example else TOO_LONG for example in examples])
        for text, passages in zip(texts, documents, strict=True):
            yield _Decoded(text, passages, [self._propose(text, p, next(outputs)) for p in passages])

    def _propose(self, text: str, passage: Passage, output: Output | str | None) -> Proposal | str | None:
        if not isinstance(output, Output):
            return output or NO_END
        if output.tokens == passage.tokens:
            return None
        return Proposal(plain(text[passage.start : passage.end]), output, self._vocabulary)

    def _assemble(self, decoded: _Decoded, min_confidence: float) -> Correction:
        text, passages, proposals = decoded
        sources, texts, flags = [], [], []
        for (start, end, _), proposal in zip(passages, proposals, strict=True):
            source = corrected = plain(text[start:end])
            if isinstance(proposal, str):
                flags.append(Flag(start, end, proposal))
            elif proposal:
                corrected = self._rare.restore(source, proposal.text(min_confidence))
                if is_cut_short(source, corrected):
                    flags.append(Flag(start, end, CUT_SHORT))
                    corrected = source
            sources.append(source)
            texts.append(corrected)
        ends = [0, *(passage.end for passage in passages)]
        gaps = spaces = [text[done : passage.start] for done, passage in zip(ends, passages, strict=False)]
        if self._by_sentence:
            flagged = {flag.start for flag in flags}
            fixed = {number for number, passage in enumerate(passages) if passage.start in flagged}
            texts, spaces = settle(sources, texts, gaps, fixed)
        edits: list[Edit] = []
        for passage, gap, space, source, corrected in zip(
            passages, gaps, spaces, sources, texts, strict=True
        ):
            if space != gap:
                edits.append(Edit(passage.start - len(gap), passage.start, space))
            own = onto_layout(text[passage.start : passage.end], align(source, corrected))
            edits += (Edit(passage.start + start, passage.start + end, new) for start, end, new, _ in own)
        return Correction(text, apply_edits(text, edits), edits, flags)


def _groups(texts: Iterable[str], may_end: Callable[[str], bool] = lambda text: True) -> Iterator[list[str]]:
    return in_groups(texts, lambda x: len(x) + 1, lambda x: CHARACTERS_AT_ONCE * (1 if may_end(x) else 5))
