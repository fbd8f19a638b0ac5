"""Line-aligned text files: a source, and one or more references."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from redraft.corpora.documents import BadRecord, Item, Origin, Skip
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats.files import File, check_decoded, lines_of, rejected
from redraft.corpora.formats.pairs import aligned
from redraft.corpora.formats.pieces import Piece
from redraft.corpora.formats.reading import Reading
from redraft.corpora.formats.sentence_files import documents, within_bounds

_Line = tuple[int, list[str]]  # its number, and its text in each file
_BLANK = Skip("blank line")


def read(pieces: Sequence[Piece], reading: Reading) -> Iterator[Item]:
    """The first piece is a share of the source, and the others are the references."""
    files = [piece.file for piece in pieces]

    def text_of(line: _Line) -> str:
        return line[1][0]

    groups = within_bounds(pieces[0], _side_by_side(files), text_of)
    return documents(
        pieces[0], reading, groups, lambda lines: [_pair(files, *line) for line in lines], text_of
    )


def _side_by_side(files: Sequence[File]) -> Iterator[_Line]:
    streams = [lines_of(file) for file in files]
    for number, lines in enumerate(zip_longest(*streams), 1):
        if None in lines:
            counts = [
                number - (line is None) + sum(1 for _ in rest)
                for line, rest in zip(lines, streams, strict=True)
            ]
            other = next(i for i, count in enumerate(counts) if count != counts[0])
            raise RedraftError(
                f"{files[0].name} has {counts[0]:,} lines, but {files[other].name} has {counts[other]:,}. "
                "A blank line counts, also at the end."
            )
        yield number, [line.strip(" \t\n") for _, line in lines]


def _pair(files: Sequence[File], number: int, texts: list[str]) -> Item:
    if not "".join(texts).strip():
        return _BLANK
    origin = Origin(files[0].name, number)
    try:
        for file, text in zip(files, texts, strict=True):
            origin = Origin(file.name, number)
            check_decoded(text)
        return aligned(origin := Origin(files[0].name, number), texts[0], texts[1:])
    except BadRecord as error:
        return rejected(origin, error, "\n".join(texts))
