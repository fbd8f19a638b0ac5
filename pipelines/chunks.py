"""Planning: a source's files, cut into chunks that workers read on their own."""

import glob
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from redraft.corpora.errors import RedraftError
from redraft.corpora.formats import FORMATS
from redraft.corpora.formats.files import Piece, check_not_pointer
from redraft.corpora.formats.records import PIECE_BYTES
from redraft.pipelines.recipe import Source


class Chunk(NamedTuple):
    source: str
    split: str
    number: int  # in its split
    pieces: list[Piece]
    root: Path  # the folder that the split's files share; ids name a file from there

    @property
    def size(self) -> int:
        return sum(piece.size for piece in self.pieces)


def find_inputs(name: str, source: Source) -> dict[str, list[Path]]:
    """The files under each key of `files`."""
    inputs = {
        key: _find_files(patterns, f"sources.{name}.files.{key}") for key, patterns in source.files.items()
    }
    owners: dict[Path, str] = {}
    for split, paths in inputs.items():
        for path in paths:
            if (owner := owners.setdefault(path.resolve(), split)) != split:
                raise RedraftError(f"{path}: source {name} has this file in both {owner} and {split}.")
            check_not_pointer(path)
    return inputs


def plan_chunks(name: str, source: Source) -> list[Chunk]:
    """The same files always give the same chunks."""
    layout = FORMATS[source.format]
    chunks = []
    for split, paths in find_inputs(name, source).items():
        root = Path(os.path.commonpath([path.parent for path in paths]))
        pieces = [piece for path in paths for piece in list(layout.split(path)) or [Piece(path, 0)]]
        groups = [pieces] if layout.read_together else _group(pieces)
        chunks += [Chunk(name, split, number, group, root) for number, group in enumerate(groups)]
    return chunks


def _find_files(patterns: Sequence[str], key: str) -> list[Path]:
    found: dict[Path, Path] = {}
    for pattern in patterns:
        matches = sorted(path for path in _expand(Path(pattern)) if path.is_file())
        if not matches:
            hint = " It is a folder; name its files, as in folder/*.json." if Path(pattern).is_dir() else ""
            raise RedraftError(f"{key}: no file matches {pattern}.{hint}")
        for path in matches:
            found.setdefault(path.resolve(), path.absolute())
    return list(found.values())


def _expand(pattern: Path) -> list[Path]:
    """What exists is taken literally, so that a folder named `data [v2]` is no wildcard."""
    if pattern.exists():
        return [pattern]
    folder = next(parent for parent in pattern.parents if parent.exists())
    names = glob.glob(str(pattern.relative_to(folder)), root_dir=folder, recursive=True)
    return [folder / name for name in names]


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
