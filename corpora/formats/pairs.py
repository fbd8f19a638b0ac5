"""A table of source and target texts, whose edits are found by alignment."""

from collections.abc import Iterator

from redraft.corpora.alignment import align
from redraft.corpora.documents import BadRecord, Document, Origin, Reject, check_length
from redraft.corpora.formats.files import Piece
from redraft.corpora.formats.records import (
    Record,
    id_field,
    missing_field,
    parse_each,
    read_records,
    text_field,
)
from redraft.corpora.settings import Settings


class Columns(Settings):
    source: str = "source"
    target: str = "target"
    id: str = "id"  # optional, unless another name is given
    author: str = "author"  # optional


def read(piece: Piece, columns: Columns) -> Iterator[Document | Reject]:
    def parse(origin: Origin, record: Record) -> Document:
        document = aligned_pair(origin, record, columns)
        if document.name is None and columns.id != Columns().id:
            raise missing_field(record, columns.id)
        return document._replace(author=id_field(record, columns.author))

    return parse_each(
        read_records(piece, [columns.source, columns.target, columns.id, columns.author]), parse
    )


def aligned_pair(origin: Origin, record: Record, columns: Columns) -> Document:
    source, target = (check_length(text_field(record, name)) for name in (columns.source, columns.target))
    for name, text in ((columns.source, source), (columns.target, target)):
        if not text.strip():
            raise BadRecord("empty text", f"{name} is empty")
    return Document(origin, id_field(record, columns.id), source, {0: align(source, target)})
