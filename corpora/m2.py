"""The M2 format: a tokenised source on an `S` line, then its edits on `A` lines."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from redraft.corpora.errors import RedraftError

UNCORRECTED = "UNK"  # the type of an error that is marked but not corrected
_EDIT = re.compile(
    r"A +(-?\d{1,9}) +(-?\d{1,9})\|\|\|([^|]*)\|\|\|(.*)\|\|\|[^|]*\|\|\|[^|]*\|\|\| *(\d{1,9})\s*"
)
_LOOKS_LIKE_EDIT = re.compile(r"A +-?\d+ +-?\d+\|\|\|")


class TokenEdit(NamedTuple):
    start: int
    end: int
    correction: str  # tokens with single spaces between them
    type: str = ""


class Block(NamedTuple):
    """A sentence or a document. An annotator who is not listed did not see it."""

    tokens: list[str]
    annotations: dict[int, list[TokenEdit]]
    line: int = 0


def is_m2(lines: Sequence[str]) -> bool:
    filled = [line for line in lines if line.strip()]
    return any(map(_LOOKS_LIKE_EDIT.match, filled)) or (
        bool(filled) and all(x.startswith("S ") for x in filled)
    )


def parse_m2(lines: Sequence[str], name: str, first_line: int = 1) -> list[Block]:
    blocks: list[Block] = []
    for number, line in enumerate(lines, first_line):
        if line.startswith("S ") or line == "S":
            blocks.append(Block(line[2:].split(), {}, number))
        elif blocks and (match := _EDIT.fullmatch(line)):
            start, end, kind, annotator = int(match[1]), int(match[2]), match[3], int(match[5])
            edits = blocks[-1].annotations.setdefault(annotator, [])
            if kind == "noop":
                continue
            if not 0 <= start <= end <= len(blocks[-1].tokens):
                raise RedraftError(
                    f"{name}, line {number}: the span {start} {end} does not fit the source's "
                    f"{len(blocks[-1].tokens)} tokens."
                )
            edits.append(TokenEdit(start, end, " ".join(match[4].split()), kind))
        elif line.strip():
            raise RedraftError(
                f"{name}, line {number}: expected `S tokens` or, after one, "
                f"`A start end|||type|||correction|||REQUIRED|||-NONE-|||annotator`, found {line!r:.80}."
            )
    return [block if block.annotations else block._replace(annotations={0: []}) for block in blocks]


def format_m2(block: Block) -> str:
    lines = [" ".join(["S", *block.tokens])]
    for annotator, edits in block.annotations.items():
        for start, end, correction, kind in edits or [TokenEdit(-1, -1, "-NONE-", "noop")]:
            lines.append(f"A {start} {end}|||{kind}|||{correction}|||REQUIRED|||-NONE-|||{annotator}")
    return "\n".join(lines) + "\n\n"


def join_blocks(blocks: Sequence[Block]) -> Block:
    """Sentences as one document."""
    tokens: list[str] = []
    annotations: dict[int, list[TokenEdit]] = {}
    for block in blocks:
        for annotator, edits in block.annotations.items():
            moved = [
                edit._replace(start=edit.start + len(tokens), end=edit.end + len(tokens)) for edit in edits
            ]
            annotations.setdefault(annotator, []).extend(moved)
        tokens += block.tokens
    return Block(tokens, annotations, blocks[0].line)


def apply_token_edits(tokens: Sequence[str], edits: Iterable[TokenEdit]) -> list[str]:
    """The corrected tokens. Of overlapping edits the first counts, and of `a||b` the first choice."""
    corrected: list[str] = []
    done = 0
    for start, end, correction, kind in sorted(edits, key=lambda edit: edit[:2]):
        if start >= done and kind != UNCORRECTED:
            corrected += [*tokens[done:start], *choices(correction)[0].split()]
            done = end
    return [*corrected, *tokens[done:]]


def choices(correction: str) -> list[str]:
    """The corrections that a reference accepts: CoNLL writes several as `a||b`, and none as `-NONE-`."""
    return ["" if choice.strip() == "-NONE-" else choice.strip() for choice in correction.split("||")]
