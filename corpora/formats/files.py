"""Opening input files."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

import pyarrow as pa

from redraft.corpora.documents import BadRecord, Origin, Reject
from redraft.corpora.errors import RedraftError
from redraft.corpora.lines import as_text, numbered_lines, undecodable
from redraft.corpora.places import Location, open_bytes

MAX_EXPANSION = 200  # times the compressed size; text gives about 4, and XML 10
ENCODING_ADVICE = "Name the file's `encoding` in the recipe, such as cp932, cp1252 or utf-16-le."
_FREE_BYTES = 16 << 20  # that any file may expand to
_OPENERS: dict[str, Callable[..., Any]] = {
    **dict.fromkeys([".gz", ".tgz"], gzip.open),
    ".bz2": bz2.open,
    ".xz": lzma.open,
    ".zst": lambda stream: pa.CompressedInputStream(stream, "zstd"),
}


class File(NamedTuple):
    name: str  # as the user knows it; the bytes may be read from a copy
    path: Location
    encoding: str = "utf-8"  # unless it has a BOM

    @classmethod
    def at(cls, path: Location) -> "File":
        return cls(path.as_posix(), path)

    @property
    def size(self) -> int:
        return self.path.stat().st_size

    @property
    def is_compressed(self) -> bool:
        return self.path.suffix.lower() in _OPENERS

    @property
    def extension(self) -> str:
        """Under any compression, in lower case."""
        suffix = (self.path.with_suffix("") if self.is_compressed else self.path).suffix.lower()
        return ".parquet" if suffix == ".pq" else suffix


def check_expansion(name: str, expanded: int, stored: int) -> None:
    if expanded > _FREE_BYTES + MAX_EXPANSION * stored:
        raise RedraftError(
            f"{name}: it expands to over {MAX_EXPANSION} times its size, which is the limit. "
            "If you trust it, unpack it yourself."
        )


class _Expanding(io.RawIOBase):
    """A decompressed stream that stops a bomb early, by weighing what came out against what has gone in."""

    def __init__(self, file: File, stored: io.BufferedReader) -> None:
        self._name, self._stored, self._expanded = file.name, stored, 0
        self._stream = _OPENERS[file.path.suffix.lower()](stored)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count: int = self._stream.readinto(buffer)
        self._expanded += count
        check_expansion(self._name, self._expanded, self._stored.tell())
        return count


@contextmanager
def open_input(file: File) -> Iterator[io.BufferedReader]:
    """The file's bytes, decompressed. Whatever goes wrong with the file as a whole names it."""
    try:
        with open_bytes(file.path) as stored:
            yield io.BufferedReader(_Expanding(file, stored), 1 << 16) if file.is_compressed else stored
    except (OSError, EOFError, UnicodeError, zlib.error, lzma.LZMAError, pa.ArrowException) as error:
        raise RedraftError(f"{file.name}: cannot be read; it may be damaged or cut short: {error}") from error


def lines_of(file: File) -> Iterator[tuple[int, str]]:
    """Numbered, and each with its line feed."""
    with open_input(file) as stream:
        yield from numbered_lines(as_text(stream, file.encoding), file.name)


def check_decoded(text: str) -> str:
    """NUL in a text file is the mark of UTF-16 that was read as something else."""
    if fault := undecodable(text) or ("\0" in text and "it holds a NUL byte"):
        raise BadRecord("wrong encoding", f"{fault}. {ENCODING_ADVICE}")
    return text


def rejected(origin: Origin, error: BadRecord, content: str) -> Reject:
    """Bytes that did not decode are spelled out."""
    raw = content.encode(errors="surrogateescape")
    return Reject(origin, error.reason, error.detail, raw.decode(errors="backslashreplace"))


def check_not_pointer(file: File) -> None:
    if file.size < 1024 and file.path.read_bytes().startswith(b"version https://git-lfs"):
        raise RedraftError(f"{file.name}: this is a Git LFS pointer, not the data. Run `git lfs pull`.")
