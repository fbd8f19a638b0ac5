"""The record that every reader yields: text plus edits at character offsets."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from redraft.corpora.edits import Edit

MAX_CHARACTERS = 1_000_000  # of one document, or one paragraph of an article
Level = Literal["sentence", "document"]


class Origin(NamedTuple):
    """Where a record stands: its file, and its line, row or number there, from 1."""

    file: str
    record: int


class Reject(NamedTuple):
    """Something faulty. `reason` is what it is counted under, `detail` is about this one alone."""

    origin: Origin
    reason: str
    detail: str = ""
    content: str = ""


class Skip(NamedTuple):
    """Something sound that is not wanted, and so is only counted."""

    reason: str


class Document(NamedTuple):
    origin: Origin
    name: str | None  # the corpus's own id, which may repeat
    text: str
    annotations: Mapping[int, list[Edit]] = {}  # by annotator; clean text has none
    unused_edits: tuple[Reject | Skip, ...] = ()
    id: str = ""  # unique in the corpus; given once the source and the split are known
    position: int = 0  # of a paragraph in its article
    author: str | None = None
    rows: tuple["Document", ...] = ()  # its sentences, if the input gave them one by one
    borrowed: tuple[str, ...] = ()  # other texts from which it has a sentence; if one is a leak, so is this


Item = Document | Reject | Skip  # what a reader yields


class BadRecord(ValueError):
    """Raised by a parser for one record. The records around it are unharmed."""

    def __init__(self, reason: str, detail: str = "") -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = detail


def check_length(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise BadRecord("too long", f"{len(text):,} characters; the limit is {MAX_CHARACTERS:,}")
    return text
