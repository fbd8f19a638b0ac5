"""The five metrics. Each turns segments into counts per segment, for the source and then each hypothesis."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from redraft.corpora.errors import RedraftError
from redraft.corpora.languages.lexicon import Lexicon
from redraft.corpora.m2 import TokenEdit
from redraft.corpora.places import Location
from redraft.scoring import gleu
from redraft.scoring.character_edits import character_edits
from redraft.scoring.comparison import Annotations, Mode, compare
from redraft.scoring.connectives import inserted_connectives
from redraft.scoring.counts import Counts, total
from redraft.scoring.maxmatch import MAX_UNCHANGED, MOST_CELLS, maxmatch
from redraft.scoring.segments import Segments

Unit = Literal["word", "char"]


@dataclass(frozen=True)
class Options:
    beta: float
    mode: Mode
    unit: Unit
    language: str
    lexicon: Location | None
    workers: int | None


@dataclass(frozen=True)
class Measured:
    score: float
    segments: gleu.Array  # (segments, statistics)
    counts: Counts | None = None
    types: dict[str, Counts] = field(default_factory=dict)


class Metric(NamedTuple):
    measure: Callable[[Segments, Options], list[Measured]]
    options: tuple[str, ...]  # those that bear on it
    constants: Mapping[str, int] = {}
    beta: float = 0.5
    reads_m2: bool = False

    def formula(self, beta: float) -> Callable[[gleu.Array], gleu.Array]:
        """From rows of summed statistics to scores."""
        if "beta" not in self.options:
            return gleu.from_totals
        return lambda totals: np.array([Counts(*row).f(beta) for row in totals.tolist()])


def _of_counts(segments: list[Counts], types: dict[str, Counts], beta: float) -> Measured:
    return Measured(total(segments).f(beta), np.array(segments, np.float64), total(segments), types)


def _compare_all(
    systems: Sequence[Sequence[Annotations]], gold: Sequence[Annotations], options: Options
) -> list[Measured]:
    unchanged: list[Annotations] = [[[]]] * len(gold)
    return [
        _of_counts(*compare(edits, gold, options.mode, options.beta), options.beta)
        for edits in (unchanged, *systems)
    ]


def _errant(segments: Segments, options: Options) -> list[Measured]:
    from redraft.scoring.annotator import find_edits  # a process pool, which no other metric pays for

    texts = [[[line] for line in system.lines] for system in segments.hypotheses if not system.blocks]
    texts += [] if segments.gold else [segments.references]
    if texts and options.language != "en":
        raise RedraftError("ERRANT finds edits in English only. Score Japanese with char-f, gleu or m2.")
    sources = [tuple(source.split()) for source in segments.sources]
    pairs = [
        (s, tuple(text.split()))
        for column in texts
        for s, row in zip(sources, column, strict=True)
        for text in row
    ]
    found = iter(find_edits(pairs, options.workers))
    columns = iter([[[next(found) for _ in row] for row in column] for column in texts])
    *systems, gold = (
        [list(block.annotations.values()) for block in blocks] if blocks else next(columns)
        for blocks in (*(system.blocks for system in segments.hypotheses), segments.gold)
    )
    return _compare_all(systems, gold, options)


def _m2(segments: Segments, options: Options) -> list[Measured]:
    if not segments.gold:
        raise RedraftError("m2 needs an M2 reference. `redraft export --format m2` writes one from a corpus.")
    systems = [[block.tokens for block in segments.gold]]
    for system in segments.hypotheses:
        systems.append([line.split() for line in system.lines])
        for i, (source, tokens) in enumerate(zip(systems[0], systems[-1], strict=True)):
            if len(source) * len(tokens) > MOST_CELLS:
                raise RedraftError(
                    f"{system.where(i)}: m2 scores segments of up to {MOST_CELLS**0.5:,.0f} tokens."
                )
    return [_of_counts(maxmatch(system, segments.gold, options.beta), {}, options.beta) for system in systems]


def _gleu(segments: Segments, options: Options) -> list[Measured]:
    def cut(lines: Sequence[str]) -> gleu.Text:
        return [line.split() for line in lines] if options.unit == "word" else lines

    source = cut(segments.sources)
    systems = [source, *(cut(system.lines) for system in segments.hypotheses)]
    return [Measured(*found) for found in gleu.gleu(source, list(map(cut, segments.references)), systems)]


def _by_edits(
    segments: Segments, options: Options, find: Callable[[str, str], list[TokenEdit]]
) -> list[Measured]:
    sources = segments.sources
    gold = [[find(s, text) for text in texts] for s, texts in zip(sources, segments.references, strict=True)]
    systems = [[[find(*pair)] for pair in zip(sources, h.lines, strict=True)] for h in segments.hypotheses]
    return _compare_all(systems, gold, options)


def _character_f(segments: Segments, options: Options) -> list[Measured]:
    return _by_edits(segments, options, character_edits)


def _connective_f(segments: Segments, options: Options) -> list[Measured]:
    lexicon = Lexicon.choose(options.lexicon, options.language)
    return _by_edits(segments, options, lambda s, t: inserted_connectives(s, t, options.language, lexicon))


METRICS = {
    "errant": Metric(_errant, ("beta", "mode", "raw"), reads_m2=True),
    "m2": Metric(_m2, ("beta", "raw"), {"max_unchanged": MAX_UNCHANGED}, reads_m2=True),
    "gleu": Metric(_gleu, ("unit", "raw"), {"order": gleu.ORDER, "rounds": gleu.ROUNDS}),
    "char-f": Metric(_character_f, ("beta",)),
    "c-f1": Metric(_connective_f, ("beta", "language", "lexicon"), beta=1.0),
}
