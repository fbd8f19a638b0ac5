"""A table of source and target texts, whose edits are found by alignment."""

from collections.abc import Iterator

from redraft.corpora.alignment import align
from redraft.corpora.documents import BadRecord, Document, Origin, Reject, check_length
from redraft.corpora.formats.files import Piece
from redraft.corpora.formats.records import Record, id_field, parse_each, read_records, text_field
from redraft.corpora.settings import Settings


class Columns(Settings):
    source: str = "source"
    target: str = "target"
    id: str = "id"  # optional in the table


def read(piece: Piece, columns: Columns) -> Iterator[Document | Reject]:
    records = read_records(piece, [columns.source, columns.target, columns.id])
    return parse_each(records, lambda origin, record: aligned_pair(origin, record, columns))


def aligned_pair(origin: Origin, record: Record, columns: Columns) -> Document:
    source, target = (check_length(text_field(record, name)) for name in (columns.source, columns.target))
    for name, text in ((columns.source, source), (columns.target, target)):
        if not text.strip():
            raise BadRecord("empty text", f"{name} is empty")
    return Document(origin, id_field(record, columns.id), source, {0: align(source, target)})
