"""Correcting a file or a pipe as it is read."""

from collections import deque
from collections.abc import Iterator
from typing import IO, Any, Literal, NamedTuple

from redraft.corpora.documents import BadRecord, Origin, Reject
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats.json_lines import parse_line
from redraft.corpora.formats.records import field as field_of
from redraft.corpora.formats.records import text_field
from redraft.corpora.lines import numbered_lines, require_decoded
from redraft.training.correcting.corrector import Correction, Corrector

Layout = Literal["text", "lines", "jsonl"]


class Corrected(NamedTuple):
    """A document, or the next stretch of a plain text."""

    correction: Correction
    line: int  # of the input, where it begins
    offset: int | None = None  # in code points, where it begins in a plain text; none for a record
    id: Any = None

    def to_dict(self) -> dict[str, Any]:
        """Offsets count from the start of a plain text, or of a record's text."""
        source, text, edits, flags = self.correction
        shift = self.offset or 0
        place = {"line": self.line, "offset": self.offset, "id": self.id}
        return {key: value for key, value in place.items() if value is not None} | {
            "source": source,
            "text": text,
            "edits": [
                {"start": start + shift, "end": end + shift, "text": new} for start, end, new, _ in edits
            ],
            "flags": [
                {"start": start + shift, "end": end + shift, "reason": why} for start, end, why in flags
            ],
        }

    def flagged_lines(self) -> Iterator[tuple[int, str]]:
        line, done = self.line, 0
        for start, _, reason in self.correction.flags:
            line, done = (
                line + (self.offset is not None) * self.correction.source.count("\n", done, start),
                start,
            )
            yield line, reason


def layout_of(name: str) -> Layout:
    return "jsonl" if name.lower().endswith((".jsonl", ".ndjson", ".json")) else "text"


def correct_file(
    corrector: Corrector, stream: IO[str], name: str, layout: Layout, field: str
) -> Iterator[Corrected]:
    """A line that cannot be read ends it, after all before. Passing over one would put the output out of step."""
    faults: list[RedraftError] = []

    def up_to_fault(texts: Iterator[str]) -> Iterator[str]:
        try:
            yield from texts
        except RedraftError as error:
            faults.append(error)

    if layout == "jsonl":
        waiting: deque[tuple[int, Any]] = deque()

        def texts() -> Iterator[str]:
            for number, line in _lines(stream, name):
                if item := parse_line(Origin(name, number), line):
                    try:
                        if isinstance(item, Reject):
                            raise BadRecord(item.reason, item.detail)
                        waiting.append((number, field_of(item[1], "id")))
                        yield text_field(item[1], field)
                    except BadRecord as error:
                        raise RedraftError(
                            f"{name}, line {number}: {error.reason}: {error.detail}"
                        ) from error

        for correction in corrector.correct_all(up_to_fault(texts())):
            number, record_id = waiting.popleft()
            yield Corrected(correction, number, id=record_id)
    else:
        lines = up_to_fault(line for _, line in _lines(stream, name))
        line, offset = 1, 0
        for correction in (
            corrector.correct_stream(lines) if layout == "text" else corrector.correct_all(lines)
        ):
            yield Corrected(correction, line, offset)
            line, offset = line + correction.source.count("\n"), offset + len(correction.source)
    if faults:
        raise faults[0]


def _lines(stream: IO[str], name: str) -> Iterator[tuple[int, str]]:
    for number, line in numbered_lines(stream, name, keep_bom=True):
        yield number, require_decoded(line, f"{name}, line {number}")
