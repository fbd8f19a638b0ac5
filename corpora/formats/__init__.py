"""The input formats. To add one, write a reader that yields documents and rejects, and list it here."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from redraft.corpora.documents import Item
from redraft.corpora.formats import bea, clc, jwtd, m2, nucle, pairs, parallel, tables, text, wiki40b
from redraft.corpora.formats.files import File
from redraft.corpora.formats.pieces import Piece, by_lines, by_shares, whole_file
from redraft.corpora.formats.reading import Reading

Splitter = Callable[[File, Reading], Iterator[Piece]]
Reader = Callable[[Sequence[Piece], Reading], Iterator[Item]]


class Format(NamedTuple):
    split: Splitter
    read: Reader
    settings: tuple[str, ...] = ()  # those of a source that only some formats take
    has_edits: bool = True
    aligned: bool = False  # its edits are no annotator's, but found by alignment
    read_together: bool = False  # the files of a split describe the same documents


def _always(split: Callable[[File], Iterator[Piece]]) -> Splitter:
    return lambda file, _: split(file)


def _each(read: Callable[[Piece, Reading], Iterator[Item]]) -> Reader:
    return lambda pieces, reading: (item for piece in pieces for item in read(piece, reading))


_TABLE = ("columns", "delimiter", "sheet", "quoted")

FORMATS: dict[str, Format] = {
    "bea": Format(_always(by_lines), _each(bea.read)),
    "clc-xml": Format(_always(whole_file), _each(clc.read)),
    "nucle-sgml": Format(_always(whole_file), nucle.read, read_together=True),
    "m2": Format(_always(by_shares), _each(m2.read), ("bounds", "unit")),
    "parallel": Format(
        _always(by_shares), parallel.read, ("bounds", "unit"), aligned=True, read_together=True
    ),
    "pairs": Format(pairs.split, _each(pairs.read), (*_TABLE, "unit"), aligned=True),
    "jwtd": Format(tables.split, _each(jwtd.read)),
    "wiki40b": Format(wiki40b.split, _each(wiki40b.read), has_edits=False),
    "text": Format(text.split, _each(text.read), (*_TABLE, "wrapped"), has_edits=False),
}
