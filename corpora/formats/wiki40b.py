"""Wiki-40B articles, from TFRecord, Parquet or JSON Lines."""

import re
from collections.abc import Iterator

from redraft.corpora.documents import BadRecord, Document, Origin, Reject
from redraft.corpora.formats import tables
from redraft.corpora.formats.files import File
from redraft.corpora.formats.pieces import Piece, whole_file
from redraft.corpora.formats.reading import Reading
from redraft.corpora.formats.records import Record, id_field, parse_each, text_field
from redraft.corpora.formats.tfrecord import read_tfrecords

_MARKER = re.compile("_START_(ARTICLE|SECTION|PARAGRAPH)_")


def _is_tfrecord(file: File) -> bool:
    """The published TFRecords have no extension."""
    return not tables.is_table(file)


def split(file: File, reading: Reading) -> Iterator[Piece]:
    return whole_file(file) if _is_tfrecord(file) else tables.split(file, reading)


def read(piece: Piece, reading: Reading) -> Iterator[Document | Reject]:
    """Articles whose text is their paragraphs, one a line, without markers, title or headings."""
    records = (
        read_tfrecords(piece)
        if _is_tfrecord(piece.file)
        else tables.read(piece, reading, ["text"], ["wikidata_id"])
    )
    return parse_each(records, _article)


def _article(origin: Origin, record: Record) -> Document:
    _, *parts = _MARKER.split(_unwrap(text_field(record, "text")))
    if not parts:
        raise BadRecord("no Wiki-40B markers", "expected _START_ARTICLE_ and _START_PARAGRAPH_")
    bodies = [
        body.strip("\r\n") for kind, body in zip(parts[::2], parts[1::2], strict=True) if kind == "PARAGRAPH"
    ]
    name = id_field(record, "wikidata_id")
    return Document(
        origin, name and _unwrap(name), "\n".join(bodies).replace("\r\n", "\n").replace("_NEWLINE_", "\n")
    )


def _unwrap(value: str) -> str:
    """The `google/wiki40b` Parquet files hold each value as the repr of a bytes object."""
    if not (value.startswith(("b'", 'b"')) and value.endswith(value[1])):
        return value
    try:
        return value[2:-1].encode("ascii").decode("unicode_escape").encode("latin-1").decode()
    except UnicodeError as error:
        raise BadRecord("wrong encoding", f"in a bytes literal: {error}") from error
