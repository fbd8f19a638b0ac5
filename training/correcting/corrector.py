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
from redraft.training.correcting.guards import CUT_SHORT, NO_END, TOO_LONG, RareCharacters, is_cut_short
from redraft.training.correcting.joining import settle
from redraft.training.correcting.layout import onto_layout, plain
from redraft.training.correcting.passages import Cutter, Passage
from redraft.training.correcting.tasks import choose_tasks, reads_sentences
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


class Corrector:
    """Corrects documents with a model folder or a finished run. Whatever it does not correct stays as it is.

    `tasks` are the switches to turn on. `keep_bias` replaces the model's own; more means fewer edits.
    """

    def __init__(
        self,
        model: str | Path | Model,
        tasks: Sequence[str] | None = None,
        beam: int = 1,
        keep_bias: float | None = None,
        precision: Precision = "auto",
        device: Device = "auto",
    ) -> None:
        if not 1 <= beam <= MOST_BEAM:
            raise RedraftError(f"the beam must be from 1 to {MOST_BEAM}, but it is {beam}.")
        if keep_bias is not None and not math.isfinite(keep_bias):
            raise RedraftError(f"the keep bias must be a number, but it is {keep_bias}.")
        model = model if isinstance(model, Model) else Model.load(model)
        self.config = config = model.config
        self.tasks = choose_tasks(config, [tasks] if isinstance(tasks, str) else tasks)
        self.keep_bias = config.keep_bias if keep_bias is None else keep_bias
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
        for group in _groups(texts):
            yield from self._correct(group, [], context)

    def correct_stream(self, lines: Iterable[str]) -> Iterator[Correction]:
        """One document of any length, from its lines with their ends, as corrections of one stretch after another."""
        before: list[list[int]] = []
        for group in _groups(
            lines, may_end=lambda line: not line.strip() or final_stop(line.strip()) is not None
        ):
            yield from self._correct(["".join(group)], before, "given")

    def _correct(self, texts: list[str], before: list[list[int]], use: ContextUse) -> Iterator[Correction]:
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
            yield self._assemble(text, passages, [next(outputs) for _ in passages])

    def _assemble(
        self, text: str, passages: list[Passage], outputs: list[list[int] | str | None]
    ) -> Correction:
        sources, texts, flags = [], [], []
        for (start, end, tokens), output in zip(passages, outputs, strict=True):
            source = corrected = plain(text[start:end])
            if not isinstance(output, list):
                flags.append(Flag(start, end, output or NO_END))
            elif output != tokens:
                corrected = self._rare.restore(source, self._vocabulary.decode(output).strip())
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
