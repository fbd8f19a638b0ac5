"""Reading what is to be scored, and refusing files that do not belong together."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from pathlib import Path

from redraft.corpora.errors import RedraftError
from redraft.corpora.lines import read_lines
from redraft.corpora.m2 import Block, is_m2, join_blocks, parse_m2
from redraft.corpora.places import locate

Text = str | Path | Sequence[str | None]  # a file, or its lines; None is a missing reference


@dataclass(frozen=True)
class Input:
    """One segment a line, or M2."""

    name: str
    lines: list[str]  # of M2, the sources
    blocks: list[Block] | None = None

    @classmethod
    def load(cls, given: Text, name: str) -> "Input":
        if isinstance(given, str | Path):
            name, lines = str(locate(given)), read_lines(locate(given))
        else:
            lines = [line or "" for line in given]
        if not lines:
            raise RedraftError(f"{name}: it is empty.")
        return cls.of_blocks(name, parse_m2(lines, name)) if is_m2(lines) else cls(name, lines)

    @classmethod
    def of_blocks(cls, name: str, blocks: list[Block]) -> "Input":
        return cls(name, [" ".join(block.tokens) for block in blocks], blocks)

    def where(self, segment: int) -> str:
        return f"{self.name}, line {self.blocks[segment].line if self.blocks else segment + 1}"

    def joined(self, sizes: Sequence[int], separator: str) -> "Input":
        """By document, if it is by sentence."""
        if len(self.lines) != sum(sizes):
            return self
        documents = list(pairwise(accumulate(sizes, initial=0)))
        if self.blocks:
            return self.of_blocks(self.name, [join_blocks(self.blocks[a:b]) for a, b in documents])
        return Input(self.name, [separator.join(filter(None, self.lines[a:b])) for a, b in documents])

    def require_text(self, role: str) -> None:
        if self.blocks:
            raise RedraftError(f"{self.where(0)}: this is M2, but {role} must be text, one segment a line.")

    def require_length_of(self, other: "Input") -> None:
        ours, theirs = len(self.lines), len(other.lines)
        if ours != theirs:
            longer = self if ours > theirs else other
            blank = "" if longer.lines[-1].strip() else " A blank line, also at the end, is a segment."
            raise RedraftError(
                f"{self.name} has {ours:,} segments, but {other.name} has {theirs:,}: "
                f"{longer.where(min(ours, theirs))} has no partner.{blank}"
            )

    def require_source_of(self, other: "Input") -> None:
        for i, (ours, theirs) in enumerate(zip(self.lines, other.lines, strict=True)):
            if ours.split() != theirs.split():
                raise RedraftError(
                    f"{self.where(i)}: the source differs from that of {other.where(i)}: "
                    f"{ours!r:.100} against {theirs!r:.100}."
                )
