"""Where two token sequences differ, in windows small enough for ERRANT's quadratic alignment."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rapidfuzz.distance import LCSseq, Postfix, Prefix

from redraft.corpora.alignment import matching_blocks

_LARGEST = 250  # tokens a side; beyond this ERRANT's rules take minutes
_SMALL = 60
_STOPS = (".", "?", "!")
_SAFE_RUN = 6  # unchanged tokens in a row, which no cheaper alignment gives up


class Window(NamedTuple):
    start: int
    end: int
    target_start: int
    target_end: int

    @property
    def size(self) -> int:
        return max(self.end - self.start, self.target_end - self.target_start)


def windows(source: Sequence[str], target: Sequence[str]) -> Iterator[Window]:
    """All changes, in order. Only a window whose sides share no token can be unwieldy."""
    yield from _narrow(source, target, Window(0, len(source), 0, len(target)), _SAFE_RUN)


def is_unwieldy(source: Sequence[str], target: Sequence[str], window: Window) -> bool:
    """Too long for ERRANT, or long and mostly different, where its search for reorderings is slowest."""
    old, new = source[window.start : window.end], target[window.target_start : window.target_end]
    shorter = min(len(old), len(new))
    return window.size > _LARGEST or (shorter > _SMALL and 2 * LCSseq.similarity(old, new) < shorter)


def _narrow(source: Sequence[str], target: Sequence[str], window: Window, run: int) -> Iterator[Window]:
    window = _trim(source, target, window)
    if not window.size:
        return
    start, end, target_start, target_end = window
    # A cut can tip a tie between two alignments, so what may be one sentence is not cut without need.
    is_passage = window.size > _SMALL and sum(token in _STOPS for token in source[start:end]) > 2
    if not run or not ((is_passage and run == _SAFE_RUN) or is_unwieldy(source, target, window)):
        yield window
        return
    for block in matching_blocks(source[start:end], target[target_start:target_end]):
        if block.size >= run:  # cut in the middle, so that both neighbours keep a margin
            at, target_at = (window[i] + x + (block.size + 1) // 2 for i, x in ((0, block.a), (2, block.b)))
            yield from _narrow(source, target, Window(start, at, target_start, target_at), run // 2)
            start, target_start = at, target_at
    yield from _narrow(source, target, Window(start, end, target_start, target_end), run // 2)


def _trim(source: Sequence[str], target: Sequence[str], window: Window) -> Window:
    """ERRANT matches from the end, so a common end goes. A common start stays while it may match later."""
    first, end, target_first, target_end = window
    ending = Postfix.similarity(source[first:end], target[target_first:target_end])
    end, target_end = end - ending, target_end - ending
    shared = Prefix.similarity(source[first:end], target[target_first:target_end])
    inside = {
        word.lower() for word in (*source[first + shared : end], *target[target_first + shared : target_end])
    }
    size = max(end - first, target_end - target_first)
    while shared and size - shared < _LARGEST and source[first + shared - 1].lower() in inside:
        shared -= 1
    return Window(first + shared, end, target_first + shared, target_end)
