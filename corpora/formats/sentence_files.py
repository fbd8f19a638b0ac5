"""What files with a sentence a line or block have in common: bounds that make documents of them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from redraft.corpora.documents import Item
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats.pieces import Piece, share_of
from redraft.corpora.formats.reading import Reading
from redraft.corpora.lines import MAX_RECORD, over_limit
from redraft.corpora.rows import as_document

T = TypeVar("T")


def documents(
    piece: Piece,
    reading: Reading,
    groups: Iterable[list[T]],
    parse: Callable[[list[T]], Iterable[Item]],
    text_of: Callable[[T], str],
) -> Iterator[Item]:
    """The piece's share of the groups of records, each group as one document."""
    for group in share_of(piece, groups, lambda group: "\n".join(map(text_of, group))):
        yield from parse(group) if reading.unit == "document" else as_document(parse(group))


def within_bounds(piece: Piece, records: Iterator[T], text_of: Callable[[T], str]) -> Iterator[list[T]]:
    """Without bounds, each record stands alone."""
    if not piece.bounds:
        yield from ([record] for record in records)
        return
    found = 0
    for size in piece.bounds:
        group = gather(
            islice(records, size), text_of, f"{piece.file.name}, the document from sentence {found + 1}"
        )
        found += len(group)
        if len(group) < size:
            break
        yield group
    if (found := found + sum(1 for _ in records)) != sum(piece.bounds):
        raise RedraftError(
            f"{piece.file.name} has {found:,} sentences, but its bounds add up to {sum(piece.bounds):,}."
        )


def gather(records: Iterable[T], text_of: Callable[[T], str], where: str) -> list[T]:
    group, size = [], 0
    for record in records:
        # A record costs memory even if it is empty.
        if (size := size + len(text_of(record)) + 64) > MAX_RECORD:
            raise over_limit(where)
        group.append(record)
    return group
