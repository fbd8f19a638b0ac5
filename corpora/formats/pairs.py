"""A table of source and target texts, whose edits are found by alignment."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from redraft.corpora.alignment import align
from redraft.corpora.documents import BadRecord, Document, Item, Origin, Reject, check_length
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats import tables
from redraft.corpora.formats.files import File
from redraft.corpora.formats.pieces import Piece, by_shares
from redraft.corpora.formats.reading import Columns, Reading
from redraft.corpora.formats.records import (
    Found,
    Record,
    Records,
    as_string,
    field,
    id_field,
    missing_field,
    parse_each,
    text_field,
)
from redraft.corpora.formats.sentence_files import documents, gather
from redraft.corpora.rows import as_document


def split(file: File, reading: Reading) -> Iterator[Piece]:
    """No cut may fall inside a document."""
    pieces = tables.split(file, reading)
    return by_shares(file) if reading.columns.document and not file.extension.startswith(".xls") else pieces


def read(piece: Piece, reading: Reading) -> Iterator[Item]:
    columns = reading.columns
    named, optional = columns.labels()
    required = [columns.source, *columns.target, *named]

    def parse(records: Sequence[Found] | Records) -> Iterator[Document | Reject]:
        return parse_each(
            records, lambda origin, record: labelled(table_pair(origin, record, columns), record, columns)
        )

    if columns.document:
        records = tables.read(Piece(piece.file, 0), reading, required, optional)
        return documents(piece, reading, _by_document(records, columns), parse, tables.text_of)
    items = parse(tables.read(piece, reading, required, optional))
    return (x for item in items for x in as_document([item])) if reading.unit == "sentence" else items


def table_pair(origin: Origin, record: Record, columns: Columns) -> Document:
    """A cell may hold a list of references."""
    targets: list[str | None] = []
    for column in columns.target:
        value = field(record, column)
        if value is None and (
            len(columns.target) == 1 or missing_field(record, column).detail.startswith("unknown")
        ):
            raise missing_field(record, column)
        targets += [
            None if x is None else as_string(x, column)
            for x in (value if isinstance(value, list) else [value])
        ]
    return aligned(origin, text_field(record, columns.source), targets)


def aligned(origin: Origin, source: str, targets: Sequence[str | None]) -> Document:
    """Each reference is an annotator. A blank one is absent, which is not the same as finding no errors."""
    if not check_length(source).strip():
        raise BadRecord("empty text", "the source is empty")
    annotations = {
        i: align(source, check_length(text)) for i, text in enumerate(targets) if text and text.strip()
    }
    if not annotations:
        raise BadRecord("empty text", "the target is empty")
    return Document(origin, None, source, annotations)


def labelled(document: Document, record: Record, columns: Columns) -> Document:
    for column in columns.labels()[0]:
        if id_field(record, column) is None:
            fault = missing_field(record, column)
            raise BadRecord(
                fault.reason, f"{fault.detail}; every row needs one, so unmerge cells and fill them down"
            )
    return document._replace(
        name=id_field(record, columns.document or columns.id), author=id_field(record, columns.author)
    )


def _by_document(records: Records, columns: Columns) -> Iterator[list[Found]]:
    """A faulty row, or one that names no document, counts to the document before it."""
    current, origin, seen = None, Origin("", 0), set()

    def document_of(found: Found) -> object:
        nonlocal current, origin
        if not isinstance(found, Reject) and (name := field(found[1], columns.document or "")) not in (
            None,
            "",
        ):
            current, origin = repr(name), found[0]
        return current

    for name, rows in groupby(records, document_of):
        where = f"{origin.file}, record {origin.record}"
        if name in seen:
            raise RedraftError(
                f"{where}: the rows of {columns.document} {name} do not stand together. Sort the table by document, "
                "with each one's sentences in order."
            )
        seen.add(name)
        yield gather(rows, tables.text_of, where)
