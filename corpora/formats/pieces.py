"""Cutting input files into pieces that workers read on their own."""

import io
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple, TypeVar

from redraft.corpora.formats.files import File, lines_of, open_input
from redraft.corpora.lines import MAX_RECORD, encoding_of, numbered_lines, over_limit

T = TypeVar("T")

PIECE_BYTES = 4 << 20
_MOST_SHARES = 16  # since each share must first pass over all that comes before it
_PACKING = 4  # about how much smaller a compressed file is


class Piece(NamedTuple):
    """A stretch of a file, from `start` to `end` in the reader's own unit. No `end` means all the rest."""

    file: File
    size: int  # about how many bytes of text it holds
    start: int = 0
    end: int | None = None
    first_record: int = 1
    bounds: tuple[int, ...] = ()  # the number of sentences in each of the file's documents


def whole_file(file: File) -> Iterator[Piece]:
    yield Piece(file, file.size)


def by_lines(file: File) -> Iterator[Piece]:
    """Byte ranges that end with a line, where a file allows seeking to one."""
    with open_input(file) as stream:
        file = file._replace(encoding=encoding_of(stream, file.encoding))
        if file.is_compressed or "\n".encode(file.encoding) != b"\n":
            yield from whole_file(file)
            return
        start, line = 0, 1
        while block := stream.read(PIECE_BYTES):
            if len(rest := stream.readline(4 * MAX_RECORD)) == 4 * MAX_RECORD:
                raise over_limit(f"{file.name}, line {line + _count_lines(block)}")
            block += rest
            yield Piece(file, len(block), start, start + len(block), line)
            start, line = start + len(block), line + _count_lines(block)


def _count_lines(block: bytes) -> int:
    return block.count(b"\n") + (block.count(b"\r") - block.count(b"\r\n") if b"\r" in block else 0)


def lines_in(piece: Piece) -> Iterator[tuple[int, str]]:
    """Of a piece from `by_lines`."""
    if piece.end is None:
        return lines_of(piece.file)
    with open_input(piece.file) as stream:
        stream.seek(piece.start)
        text = io.TextIOWrapper(
            io.BytesIO(stream.read(piece.end - piece.start)), piece.file.encoding, "surrogateescape"
        )
    return numbered_lines(text, piece.file.name, piece.first_record)


def count_shares(size: int) -> int:
    return max(1, min(size // (2 * PIECE_BYTES), _MOST_SHARES))


def by_shares(file: File) -> Iterator[Piece]:
    """Where no reader can seek to a record. Reading is a small part of the work, so each reads up to its own."""
    size = file.size * (_PACKING if file.is_compressed or file.extension == ".parquet" else 1)
    count = count_shares(size)
    for start, end in pairwise([*(size * i // count for i in range(count)), None]):
        yield Piece(file, size // count, start or 0, end)


def share_of(piece: Piece, records: Iterable[T], text_of: Callable[[T], str]) -> Iterator[T]:
    """The records that begin in a piece from `by_shares`, by the bytes of the text before them."""
    if not piece.start and piece.end is None:
        yield from records
        return
    at = 0
    for record in records:
        if piece.end is not None and at >= piece.end:
            return
        if at >= piece.start:
            yield record
        at += len(text_of(record).encode(errors="replace")) + 1
