"""Sources, references and hypotheses, in step with one another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from redraft.corpora.errors import RedraftError
from redraft.corpora.m2 import Block, apply_token_edits
from redraft.scoring.inputs import Input
from redraft.scoring.tokens import first_untokenised, project, tokenise

_KANA = re.compile("[\u3040-\u30ff]")


@dataclass(frozen=True)
class Segments:
    sources: list[str]
    gold: list[Block] | None  # if the references are M2
    references: list[list[str]]  # if they are text: each segment's, without the missing ones
    hypotheses: list[Input]

    @classmethod
    def gather(
        cls, source: Input | None, references: Sequence[Input], hypotheses: Sequence[Input]
    ) -> "Segments":
        first = references[0]
        for other in (*references[1:], *hypotheses, *filter(None, [source])):
            other.require_length_of(first)
        if any(bool(other.blocks) != bool(first.blocks) for other in references):
            raise RedraftError(
                f"{', '.join(r.name for r in references)}: give all references as M2, or all as text."
            )
        origin = first if first.blocks else source
        if origin is None:
            raise RedraftError(
                f"{first.name}: references that are text need the source too. Give it with --src."
            )
        for other in (*references, *hypotheses):
            if other.blocks:
                other.require_source_of(origin)
        if first.blocks:
            return cls(
                origin.lines,
                _merge([reference.blocks or [] for reference in references]),
                [],
                list(hypotheses),
            )
        # Beside a reference that has text, a blank one is missing; alone, it deletes the segment.
        rows = zip(*(reference.lines for reference in references), strict=True)
        return cls(
            origin.lines,
            None,
            [[text for text in row if text.strip()] or [""] for row in rows],
            list(hypotheses),
        )

    def tokenised(self, language: str) -> "Segments":
        """Raw text cut as the reference is, or all of it alike if the references are raw too."""
        if self.gold:
            sources, references = self.sources, self.references
            guides = [
                [*(apply_token_edits(b.tokens, e) for e in b.annotations.values() if e), b.tokens]
                for b in self.gold
            ]
        else:
            cut = [tokenise(source, language) for source in self.sources]
            guides = [
                [*(project(text, [s], language) for text in texts), s]
                for s, texts in zip(cut, self.references, strict=True)
            ]
            sources = [" ".join(tokens) for tokens in cut]
            references = [[" ".join(tokens) for tokens in guide[:-1]] for guide in guides]
        hypotheses = [
            h
            if h.blocks
            else replace(
                h, lines=[" ".join(project(*x, language)) for x in zip(h.lines, guides, strict=True)]
            )
            for h in self.hypotheses
        ]
        return Segments(sources, self.gold, references, hypotheses)

    def require_tokenised(self, others: Sequence[Input]) -> None:
        excused = self.sources if self.gold else [""] * len(self.sources)
        for text in (*self.hypotheses, *others):
            if not text.blocks and (found := first_untokenised(text.lines, excused)):
                raise RedraftError(
                    f"{text.name}, line {found[0]}: the text is not tokenised (see {found[1]!r:.40}). "
                    "Score untokenised text with --raw."
                )


def fill_gaps(references: Sequence[Input], sizes: Sequence[int]) -> list[Input]:
    """A sentence that one reference lacks is taken from another, or its document would seem to delete it."""
    if any(reference.blocks or len(reference.lines) != sum(sizes) for reference in references):
        return list(references)
    present = [next(filter(str.strip, row), "") for row in zip(*(r.lines for r in references), strict=True)]
    filled = []
    for reference in references:
        lines = list(reference.lines)
        for start, end in pairwise(accumulate(sizes, initial=0)):
            if any(map(str.strip, lines[start:end])):  # a document that it lacks altogether stays absent
                lines[start:end] = [lines[i] if lines[i].strip() else present[i] for i in range(start, end)]
        filled.append(replace(reference, lines=lines))
    return filled


def guess_language(lines: Sequence[str]) -> str:
    return "ja" if 2 * sum(bool(_KANA.search(line)) for line in lines[:200]) > len(lines[:200]) else "en"


def _merge(files: Sequence[list[Block]]) -> list[Block]:
    """Several M2 files of one source, as more annotators."""
    if len(files) == 1:
        return files[0]
    return [
        blocks[0]._replace(
            annotations=dict(enumerate(e for block in blocks for e in block.annotations.values()))
        )
        for blocks in zip(*files, strict=True)
    ]
