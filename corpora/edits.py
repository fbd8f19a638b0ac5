"""Edits at code-point offsets, and what they do to a text."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple


class Edit(NamedTuple):
    """Put `text` in place of `source[start:end]`. A null `text` marks an error without correcting it."""

    start: int
    end: int
    text: str | None
    type: str | None = None


def edits_of(row: Mapping[str, Any]) -> list[Edit]:
    """Those of a shard's row."""
    return [Edit(**edit) for edit in row["edits"]]


def in_order(edits: Iterable[Edit]) -> list[Edit]:
    """Sort by position. Insertions at one place keep their order, which is the order they read in."""
    return sorted(edits, key=lambda edit: (edit.start, edit.end))


def apply_edits(source: str, edits: Iterable[Edit]) -> str:
    """The corrected text. Corrections are in order and do not overlap; null edits may lie anywhere."""
    pieces = []
    done = 0
    for start, end, text, _ in edits:
        if text is not None:
            pieces += [source[done:start], text]
            done = end
    pieces.append(source[done:])
    return "".join(pieces)


def spans_of(source: str, edits: Sequence[Edit]) -> Iterator[tuple[str, str, str | None]]:
    """A diff, as stretches that are `kept`, `removed`, `added` or `marked`, each with its edit's type."""
    marks = [edit for edit in edits if edit.text is None]
    next_mark = done = 0
    for start, end, text, kind in [
        *(x for x in edits if x.text is not None),
        Edit(len(source), len(source), ""),
    ]:
        while done < start:
            while next_mark < len(marks) and marks[next_mark].end <= done:
                next_mark += 1
            mark = marks[next_mark] if next_mark < len(marks) else Edit(start, start, None)
            inside = mark.start <= done
            stop = min(mark.end if inside else mark.start, start)
            yield ("marked", source[done:stop], mark.type) if inside else ("kept", source[done:stop], None)
            done = stop
        if start < end:
            yield "removed", source[start:end], kind
        if text:
            yield "added", text, kind
        done = end


def trim_whitespace(source: str, edit: Edit) -> Edit:
    """Leave out whitespace that both the span and the correction begin or end with."""
    start, end, text, kind = edit
    if not text:
        return edit
    left, right = 0, len(text)
    while start < end and left < right and source[start] == text[left] and text[left].isspace():
        start, left = start + 1, left + 1
    while start < end and left < right and source[end - 1] == text[right - 1] and text[right - 1].isspace():
        end, right = end - 1, right - 1
    return Edit(start, end, text[left:right], kind)


def inverse(text: str, edits: list[Edit]) -> list[Edit]:
    """The edits that turn the edited text back into `text`."""
    undone = []
    shift = 0
    for start, end, replacement, kind in edits:
        length = len(replacement or "")
        undone.append(Edit(start + shift, start + shift + length, text[start:end], kind))
        shift += length - (end - start)
    return undone
