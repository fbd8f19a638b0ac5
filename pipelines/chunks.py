"""Planning: a source's files, cut into chunks that workers read on their own."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from redraft.corpora.bounds import parse_bounds
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats import FORMATS
from redraft.corpora.formats.files import lines_of
from redraft.corpora.formats.pieces import PIECE_BYTES, Piece
from redraft.corpora.places import at_once
from redraft.pipelines.inputs import Inputs, find_inputs
from redraft.pipelines.source import Source


class Chunk(NamedTuple):
    source: str
    split: str
    number: int  # in its split
    pieces: list[Piece]
    root: str  # the folder that the split's files share, with its slash; ids name a file from there

    @property
    def size(self) -> int:
        return sum(piece.size for piece in self.pieces)


def plan_chunks(name: str, source: Source, inputs: Inputs | None = None) -> list[Chunk]:
    """The same files always give the same chunks."""
    layout = FORMATS[source.format]
    inputs, chunks = inputs or find_inputs(name, source), []
    for split, files in inputs.files.items():
        folders = zip(*(file.name.split("/")[:-1] for file in files), strict=False)
        root = "".join(f"{names[0]}/" for names in takewhile(lambda names: len(set(names)) == 1, folders))
        cut = at_once(lambda file: list(layout.split(file, source)) or [Piece(file, 0)], files)
        if split in inputs.bounds:
            table = inputs.bounds[split]._replace(encoding=source.encoding)
            bounds = tuple(parse_bounds([line.strip("\n") for _, line in lines_of(table)], table.name))
            if not bounds:
                raise RedraftError(f"{table.name}: it lists no documents.")
            cut[0] = [piece._replace(bounds=bounds) for piece in cut[0]]
        if layout.read_together:  # only the first file is shared out
            groups = [
                [piece, *(Piece(file, own[0].size) for file, own in zip(files[1:], cut[1:], strict=True))]
                for piece in cut[0]
            ]
        else:
            groups = list(_group([piece for own in cut for piece in own]))
        chunks += [Chunk(name, split, number, group, root) for number, group in enumerate(groups)]
    return chunks


def _group(pieces: Sequence[Piece]) -> Iterator[list[Piece]]:
    """Small pieces share a chunk, so that a thousand essays in a thousand files make one shard."""
    group: list[Piece] = []
    size = 0
    for piece in pieces:
        if group and size + piece.size > 2 * PIECE_BYTES:
            yield group
            group, size = [], 0
        group.append(piece)
        size += piece.size
    yield group
