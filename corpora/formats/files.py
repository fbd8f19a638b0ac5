"""Input files, and the pieces of them that workers read."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

import pyarrow as pa

from redraft.corpora.errors import RedraftError

MAX_RECORD_BYTES = 64 << 20
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


class Piece(NamedTuple):
    """A stretch of a file: bytes `start` to `end`, or row groups in Parquet. No `end` means all of it."""

    path: Path
    size: int  # about how many bytes of text it holds
    start: int = 0
    end: int | None = None
    first_record: int = 1


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() in _OPENERS


def extension(path: Path) -> str:
    """The extension under any compression, in lower case."""
    suffix = (path.with_suffix("") if is_compressed(path) else path).suffix.lower()
    return ".parquet" if suffix == ".pq" else suffix


def whole_file(path: Path) -> Iterator[Piece]:
    yield Piece(path, path.stat().st_size)


@contextmanager
def open_input(path: Path) -> Iterator[IO[bytes]]:
    """The file's bytes, decompressed. Whatever goes wrong with the file as a whole names it."""
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            yield file
    except (OSError, EOFError, zlib.error, lzma.LZMAError, pa.ArrowException) as error:
        raise RedraftError(f"{path}: cannot be read; it may be damaged or cut short: {error}") from error


def check_not_pointer(path: Path) -> None:
    with path.open("rb") as file:
        if file.read(32).startswith(b"version https://git-lfs"):
            raise RedraftError(f"{path}: this is a Git LFS pointer, not the data. Run `git lfs pull`.")
