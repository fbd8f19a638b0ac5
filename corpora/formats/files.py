"""Input files, and the pieces of them that workers read."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any, NamedTuple

import pyarrow as pa

from redraft.corpora.errors import RedraftError
from redraft.corpora.places import Location

MAX_RECORD_BYTES = 64 << 20
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


class File(NamedTuple):
    name: str  # as the user knows it; the bytes may be read from a copy
    path: Location

    @classmethod
    def at(cls, path: Location) -> "File":
        return cls(path.as_posix(), path)

    @property
    def is_compressed(self) -> bool:
        return self.path.suffix.lower() in _OPENERS

    @property
    def extension(self) -> str:
        """Under any compression, in lower case."""
        suffix = (self.path.with_suffix("") if self.is_compressed else self.path).suffix.lower()
        return ".parquet" if suffix == ".pq" else suffix


class Piece(NamedTuple):
    """A stretch of a file: bytes `start` to `end`, or rows in Parquet. No `end` means all of it."""

    file: File
    size: int  # about how many bytes of text it holds
    start: int = 0
    end: int | None = None
    first_record: int = 1


def whole_file(file: File) -> Iterator[Piece]:
    yield Piece(file, file.path.stat().st_size)


@contextmanager
def open_input(file: File) -> Iterator[IO[bytes]]:
    """The file's bytes, decompressed. Whatever goes wrong with the file as a whole names it."""
    try:
        with file.path.open("rb") as stored:
            # fsspec's own `readline` copies a whole block for each line.
            buffered: Any = stored if isinstance(file.path, Path) else io.BufferedReader(stored, 1 << 20)
            with _OPENERS.get(file.path.suffix.lower(), nullcontext)(buffered) as stream:
                yield stream
    except (OSError, EOFError, zlib.error, lzma.LZMAError, pa.ArrowException) as error:
        raise RedraftError(f"{file.name}: cannot be read; it may be damaged or cut short: {error}") from error


def check_not_pointer(file: File) -> None:
    if file.path.stat().st_size < 1024 and file.path.read_bytes().startswith(b"version https://git-lfs"):
        raise RedraftError(f"{file.name}: this is a Git LFS pointer, not the data. Run `git lfs pull`.")
