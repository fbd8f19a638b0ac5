"""From bytes to text and lines. Every text file that a user brings passes through here."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO

import webencodings

from redraft.corpora.errors import RedraftError
from redraft.corpora.places import Location, open_bytes

MAX_RECORD = 16 << 20  # characters of a line or a record, or bytes of a binary one
BOM = "\ufeff"
_UNDECODED = re.compile("[\udc80-\udcff]")


def encoding_of(stream: io.BufferedReader, default: str = "utf-8") -> str:
    """A BOM chooses it."""
    fallback = webencodings.Encoding(default, codecs.lookup(default))
    return str(webencodings.decode(stream.peek(4)[:4], fallback, "ignore")[1].codec_info.name)


def as_text(
    stream: io.BufferedReader, default: str = "utf-8", newline: str | None = None
) -> io.TextIOWrapper:
    """Bytes that do not decode come through marked, so that they cost one record: see `undecodable`."""
    return io.TextIOWrapper(stream, encoding_of(stream, default), "surrogateescape", newline)


def undecodable(text: str) -> str | None:
    """What is wrong with text from `as_text`, if anything."""
    found = None if text.isascii() else _UNDECODED.search(text)
    return found and f"the byte 0x{ord(found[0]) & 0xFF:02X} cannot be decoded"


def require_decoded(text: str, where: str, advice: str = "Save the file as UTF-8.") -> str:
    if fault := undecodable(text):
        raise RedraftError(f"{where}: {fault}. {advice}")
    return text


def numbered_lines(
    text: IO[str], name: str, first: int = 1, keep_bom: bool = False
) -> Iterator[tuple[int, str]]:
    """Only CR and LF end a line, so U+2028 in a text cannot put parallel files out of step."""
    number = first
    try:
        while line := text.readline(MAX_RECORD):
            if len(line) == MAX_RECORD:
                raise over_limit(f"{name}, line {number}")
            yield number, line if keep_bom else line.removeprefix(BOM)
            number += 1
    except UnicodeError as error:
        raise RedraftError(f"{name}, line {number} or later: cannot be decoded: {error}") from error


def over_limit(where: str, limit: int = MAX_RECORD) -> RedraftError:
    return RedraftError(f"{where}: over the limit of {limit >> 20} MiB for one record.")


def read_lines(path: Location) -> list[str]:
    try:
        with open_bytes(path) as stream:
            lines = [line.removesuffix("\n") for _, line in numbered_lines(as_text(stream), str(path))]
    except OSError as error:
        raise RedraftError(f"{path}: {error.strerror or 'cannot be read'}.") from error
    for number, line in enumerate(lines, 1):
        if not line.isascii() or "\0" in line:
            require_decoded(line, f"{path}, line {number}")
            if line.count("\0") > len(line) // 3:
                raise RedraftError(f"{path}, line {number}: it is full of NUL bytes. Save the file as UTF-8.")
    return lines
