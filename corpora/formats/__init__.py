"""The input formats. To add one, write a reader that yields documents and rejects, and list it here."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from redraft.corpora.documents import Document, Reject
from redraft.corpora.formats import bea, clc, jwtd, nucle, pairs, wiki40b
from redraft.corpora.formats.files import File, Piece, whole_file
from redraft.corpora.formats.pairs import Columns
from redraft.corpora.formats.records import split_records

Reader = Callable[[Sequence[Piece], Columns], Iterator[Document | Reject]]


class Format(NamedTuple):
    split: Callable[[File], Iterator[Piece]]
    read: Reader
    has_edits: bool = True
    read_together: bool = False  # the files of a split describe the same documents


def _each(read: Callable[[Piece], Iterator[Document | Reject]]) -> Reader:
    return lambda pieces, _: (item for piece in pieces for item in read(piece))


FORMATS: dict[str, Format] = {
    "bea": Format(split_records, _each(bea.read)),
    "clc-xml": Format(whole_file, _each(clc.read)),
    "nucle-sgml": Format(whole_file, lambda pieces, _: nucle.read(pieces), read_together=True),
    "jwtd": Format(split_records, _each(jwtd.read)),
    "pairs": Format(
        split_records, lambda pieces, columns: (x for p in pieces for x in pairs.read(p, columns))
    ),
    "wiki40b": Format(wiki40b.split, _each(wiki40b.read), has_edits=False),
}
