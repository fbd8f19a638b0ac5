"""Clean text: a paragraph a line, wrapped paragraphs, or a column of a table."""

import re
from collections.abc import Iterator
from itertools import groupby

from redraft.corpora.alignment import UNSPACED
from redraft.corpora.documents import BadRecord, Document, Item, Origin
from redraft.corpora.formats import tables
from redraft.corpora.formats.files import File, check_decoded, lines_of, rejected
from redraft.corpora.formats.pairs import labelled
from redraft.corpora.formats.pieces import Piece, by_lines, by_shares, lines_in, share_of
from redraft.corpora.formats.reading import Reading
from redraft.corpora.formats.records import Record, parse_each, text_field
from redraft.corpora.formats.sentence_files import gather

_UNSPACED_WRAP = re.compile(f"(?<=[{UNSPACED}、。])\n|\n(?=[{UNSPACED}])")


def split(file: File, reading: Reading) -> Iterator[Piece]:
    return (
        tables.split(file, reading)
        if reading.delimiter or tables.is_table(file)
        else by_shares(file)
        if reading.wrapped
        else by_lines(file)
    )


def read(piece: Piece, reading: Reading) -> Iterator[Item]:
    if reading.delimiter or tables.is_table(piece.file):
        yield from _read_table(piece, reading)
        return
    paragraphs = share_of(piece, _unwrap(piece.file), lambda x: x[1]) if reading.wrapped else lines_in(piece)
    for number, line in paragraphs:
        if line.strip():
            try:
                yield Document(Origin(piece.file.name, number), None, check_decoded(line).strip(" \t\n"))
            except BadRecord as error:
                yield rejected(Origin(piece.file.name, number), error, line)


def _read_table(piece: Piece, reading: Reading) -> Iterator[Item]:
    columns = reading.columns

    def article(origin: Origin, record: Record) -> Document:
        text = text_field(record, columns.text).replace("\r\n", "\n")
        return labelled(Document(origin, None, text), record, columns)

    named, optional = columns.labels()
    return parse_each(tables.read(piece, reading, [columns.text, *named], optional), article)


def _unwrap(file: File) -> Iterator[tuple[int, str]]:
    for is_text, group in groupby(lines_of(file), lambda line: bool(line[1].strip())):
        if is_text:
            lines = gather(group, lambda line: line[1], f"{file.name}, a paragraph")
            text = "\n".join(line.strip() for _, line in lines)
            yield lines[0][0], _UNSPACED_WRAP.sub("", text).replace("\n", " ")
