"""Unpacking zip and tar archives, within limits and into one folder alone."""

import io
import shutil
import tarfile
import uuid
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

from redraft.corpora.errors import RedraftError
from redraft.corpora.formats.files import File, check_expansion, open_input

SUFFIXES = (".zip", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst")
_FILE_COST = 4096  # what even an empty file takes of a disk
_LONGEST_HEADER = 1 << 20  # of a member of a tar, which `tarfile` reads whole

Members = Iterator[tuple[str, int, IO[bytes]]]  # each plain file's name, size and content


def unpack(archive: File, folder: Path) -> None:
    """The folder appears whole or not at all. Links and devices are left out."""
    scratch = folder.with_name(f".{uuid.uuid4().hex}")
    scratch.mkdir(parents=True)
    total, stored = 0, archive.size
    try:
        for name, size, content in (_zip if archive.path.suffix.lower() == ".zip" else _tar)(archive):
            inner = PurePosixPath(name.replace("\\", "/"))
            if inner.is_absolute() or ".." in inner.parts or not (scratch / inner).is_relative_to(scratch):
                raise RedraftError(f"{archive.name}: its member {name!r} points outside the archive.")
            check_expansion(archive.name, total := total + size + _FILE_COST, stored)
            if (scratch / inner).exists():
                raise RedraftError(f"{archive.name}: it holds {name!r} twice.")
            (scratch / inner).parent.mkdir(parents=True, exist_ok=True)
            with (scratch / inner).open("wb") as file:
                shutil.copyfileobj(content, file)
        try:
            scratch.rename(folder)
        except OSError:
            if not folder.exists():  # or else another process was quicker
                raise
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, RuntimeError, ValueError) as error:
        raise RedraftError(
            f"{archive.name}: not an archive, or a damaged or encrypted one: {error}"
        ) from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _zip(archive: File) -> Members:
    with open_input(archive) as stream, zipfile.ZipFile(stream) as opened:
        check_expansion(archive.name, sum(member.file_size for member in opened.infolist()), archive.size)
        for member in opened.infolist():
            is_link = member.external_attr >> 28 == 0xA
            if not member.is_dir() and not is_link:
                with opened.open(member) as content:
                    yield member.filename, member.file_size, content


def _tar(archive: File) -> Members:
    with open_input(archive) as stream:
        metered = _Metered(stream)
        with tarfile.open(fileobj=metered, mode="r|") as opened:
            for member in opened:
                metered.allowed = member.size + _LONGEST_HEADER
                if member.isfile() and (content := opened.extractfile(member)):
                    yield member.name, member.size, content
        # `tarfile` takes a cut between two members for the end, and checks no checksum.
        while stream.read(1 << 20):
            pass


class _Metered(io.RawIOBase):
    def __init__(self, stream: io.BufferedReader) -> None:
        self._stream, self.allowed = stream, _LONGEST_HEADER

    def readinto(self, buffer: Any) -> int:
        count = self._stream.readinto(buffer)
        self.allowed -= count
        if self.allowed < 0:
            raise tarfile.TarError(f"a member's header is over the limit of {_LONGEST_HEADER >> 20} MiB")
        return count
