"""Wrapped lines, tabs and odd spaces. A model is shown a plain space for each, and may not change them."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from redraft.corpora.edits import Edit

_SPACE = re.compile(r"\s+")
# One line break in the middle of a sentence: no stop before it, and no list marker after it.
_BREAK = re.compile(r"(?<=[\w,;'’)])[ \t]{0,8}\r?\n[ \t]{0,16}(?=[^\W\d_](?![.)]\s))")
_WRAP_WIDTHS = range(50, 101)


def unwrap(text: str) -> str:
    """The same length, with spaces for the breaks that wrap: before a small letter, or after a full line."""

    def replace(found: re.Match[str]) -> str:
        before = text[max(found.start() - _WRAP_WIDTHS.stop, 0) : found.start()].rpartition("\n")[2]
        wraps = text[found.end()].islower() or len(before) in _WRAP_WIDTHS
        return " " * len(found[0]) if wraps else found[0]

    return _BREAK.sub(replace, text)


def _is_layout(space: str) -> bool:
    return bool(space.strip(" \u3000"))


def plain(passage: str) -> str:
    """What the model is shown."""
    return (
        passage
        if passage.isprintable()
        else _SPACE.sub(lambda run: " " if _is_layout(run[0]) else run[0], passage)
    )


def onto_layout(passage: str, edits: Iterable[Edit]) -> Iterator[Edit]:
    """Edits of `plain(passage)` as edits of `passage`. One that leaves no place for a break or a tab is dropped."""
    places, runs, shifts = [], [], [0]
    for run in _SPACE.finditer("" if passage.isprintable() else passage):
        if _is_layout(run[0]):
            places.append(run.start() - shifts[-1])
            runs.append(run[0])
            shifts.append(shifts[-1] + len(run[0]) - 1)
    for start, end, text, _ in edits:
        first, last = bisect_left(places, start), bisect_left(places, end)
        head, *rest = (text or "").split(" ", last - first)
        if len(rest) == last - first:
            laid_out = head + "".join(run + words for run, words in zip(runs[first:last], rest, strict=True))
            yield Edit(start + shifts[first], end + shifts[last], laid_out)
