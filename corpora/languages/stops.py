"""The marks that end a sentence, in every language."""

import re

Span = tuple[int, int]

STOPS = ".!?…。！？．"
CLOSERS = "\"'”’»)]」』）】〕〉》"
_LINE = re.compile(r"\S(?:[^\n\r\u2028\u2029]*\S)?")


def final_stop(text: str) -> Span | None:
    """Where the stops at the end of `text` are, before any closing quotes and with any space before them."""
    body = text.rstrip(CLOSERS + " ")
    bare = body.rstrip(STOPS + " ")
    return (len(bare), len(body)) if len(bare) < len(body) else None


def lines(text: str) -> list[Span]:
    """The lines that have text, without their margins. No sentence runs over a line break."""
    return [line.span() for line in _LINE.finditer(text)]


def spans_between(text: str, starts: list[int], end: int) -> list[Span]:
    """The sentences that begin at `starts`, in a line that ends at `end`."""
    ends = [*starts[1:], end]
    return [(start, start + len(text[start:end].rstrip())) for start, end in zip(starts, ends, strict=True)]
