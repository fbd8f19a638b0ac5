"""Cutting a corrected document into corrected sentences.

The source alone decides where sentences end, as it must when a model corrects new text. An edit across
a boundary is shared between the sentences on both sides, as in appendix D of the GEC paper.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from redraft.corpora.alignment import TOKEN, matches
from redraft.corpora.edits import Edit, apply_edits, in_order
from redraft.corpora.languages.stops import Span, final_stop

_SPACE = re.compile(r"\s+")


class Sentence(NamedTuple):
    source: str
    target: str
    edits: list[Edit]  # offsets into `source`
    source_gap: str = ""  # the whitespace before it
    target_gap: str = ""


class _Change(NamedTuple):
    """A correction, placed in both texts."""

    start: int
    end: int
    target_start: int
    target_end: int
    type: str | None


def cut_sentences(source: str, edits: Sequence[Edit], spans: Sequence[Span]) -> list[Sentence]:
    """One sentence for each span. Gaps and texts, in order, spell both texts up to trailing whitespace."""
    target = apply_edits(source, edits)
    changes = list(_place(edits))
    starts, ends = [c.start for c in changes], [c.end for c in changes]
    target_starts, target_ends = [c.target_start for c in changes], [c.target_end for c in changes]
    cuts = [0, *_cuts(source, target, changes, spans), len(target)]
    marks = _marks(edits, spans)

    sentences = []
    source_done = target_done = 0
    for (start, end), (cut, next_cut), marked in zip(spans, pairwise(cuts), marks, strict=True):
        piece = target[cut:next_cut]
        text = piece.strip()
        target_start = next_cut - len(piece.lstrip()) if text else target_done
        target_end = target_start + len(text)
        first, last = bisect_left(ends, start), bisect_right(starts, end)
        if text:  # it may have gained text from a change that lies in a neighbour's source
            first = min(first, bisect_right(target_ends, target_start))
            last = max(last, bisect_left(target_starts, target_end))
        own = _clip(source[start:end], text, changes[first:last], start, target_start)
        gaps = source[source_done:start], target[target_done:target_start]
        sentences.append(Sentence(source[start:end], text, in_order(own + marked) if marked else own, *gaps))
        source_done, target_done = end, target_end
    return sentences


def _place(edits: Sequence[Edit]) -> Iterator[_Change]:
    shift = 0
    for start, end, text, kind in edits:
        if text is not None:
            yield _Change(start, end, start + shift, start + shift + len(text), kind)
            shift += len(text) - (end - start)


def _marks(edits: Sequence[Edit], spans: Sequence[Span]) -> list[list[Edit]]:
    """Each sentence's share of the null edits."""
    shares: list[list[Edit]] = [[] for _ in spans]
    for edit in edits:
        if edit.text is None:
            first = max(bisect_right(spans, edit.start, key=lambda span: span[0]) - 1, 0)
            last = max(bisect_left(spans, edit.end, key=lambda span: span[0]), first + 1)
            touched = [i for i in range(first, last) if spans[i][1] > edit.start] or [first]
            for i in touched:
                start, end = spans[i]
                inside = (min(max(at, start), end) - start for at in (edit.start, edit.end))
                shares[i].append(Edit(next(inside), next(inside), None, edit.type))
    return shares


def _cuts(source: str, target: str, changes: list[_Change], spans: Sequence[Span]) -> Iterator[int]:
    """Where each boundary between two spans falls in the target."""
    starts, ends = [c.start for c in changes], [c.end for c in changes]
    anchors: list[tuple[int, int, int, int]] = []
    anchored = -1  # the source position up to which `anchors` reaches
    cut = 0
    for (_, gap_start), (gap_end, _) in pairwise(spans):
        first, last = bisect_left(ends, gap_start), bisect_right(starts, gap_end)
        if first >= last:
            shift = changes[first - 1].target_end - changes[first - 1].end if first else 0
            cut = max(cut, gap_start + shift)
        else:
            if gap_start > anchored:
                anchors = _anchors(source, target, changes, first, gap_start, gap_end)
                anchored = anchors[-1][0]
            after = bisect_left(anchors, gap_end, 1, len(anchors) - 1, key=lambda anchor: anchor[0])
            _, low, _, target_low = anchors[after - 1]
            target_low, target_high = max(cut, target_low), max(cut, anchors[after][2])
            words = sum(token[0].isalnum() for token in TOKEN.findall(source[low:gap_start]))
            cut = _best_cut(target, target_low, target_high, words, "\n" in source[gap_start:gap_end])
            anchors[after - 1] = (gap_start, gap_start, cut, cut)
        yield cut


def _anchors(
    source: str, target: str, changes: list[_Change], first: int, gap_start: int, gap_end: int
) -> list[tuple[int, int, int, int]]:
    """Shared tokens in the run of changes around a gap, between an empty anchor at each end of the run."""
    last = first
    while last + 1 < len(changes) and not source[changes[last].end : changes[last + 1].start].strip():
        last += 1
    head, tail = changes[first], changes[last]
    start, end = min(head.start, gap_start), max(tail.end, gap_end)
    while end < len(source) and source[end].isspace():
        end += 1
    low, high = head.target_start - (head.start - start), tail.target_end + (end - tail.end)
    shared = matches(source[start:end], target[low:high], fold_case=True)
    inner = [(a + start, b + start, c + low, d + low) for a, b, c, d in shared]
    return [(start, start, low, low), *inner, (end, end, high, high)]


def _best_cut(target: str, low: int, high: int, words: int, at_line_end: bool) -> int:
    """The likeliest sentence end in `target[low:high]`, when the source has `words` words left of it."""
    best, best_rank = low, None
    count = 0
    # The cap keeps a rewritten document from being scanned once for each of its sentences.
    tokens = islice(TOKEN.finditer(target, low, high), 2 * words + 50)
    for at, is_word in [(low, False), *((token.end(), token[0].isalnum()) for token in tokens)]:
        count += is_word
        space = _SPACE.match(target, at)
        breaks_line = at_line_end and space is not None and "\n" in space[0]
        rank = (
            breaks_line,
            breaks_line and (count > 0) == (words > 0),  # a heading has no stop, but is not deleted
            space is not None,
            final_stop(target[max(at - 8, 0) : at]) is not None,
            target[at - 1 : at] in (",", ";", "、", "，"),
            -abs(count - words),
            not is_word and at > low,  # punctuation stays with the words before it
        )
        if best_rank is None or rank > best_rank:
            best, best_rank = at, rank
    return best


def _clip(source: str, target: str, changes: list[_Change], offset: int, target_offset: int) -> list[Edit]:
    """The parts of `changes` inside one sentence. They grow over whitespace that only one side has."""
    edits: list[Edit] = []
    done = target_done = 0
    for change in changes:
        start = min(max(change.start - offset, 0), len(source))
        end = min(max(change.end - offset, 0), len(source))
        low = min(max(change.target_start - target_offset, 0), len(target))
        high = min(max(change.target_end - target_offset, 0), len(target))
        if source[done:start] != target[target_done:low]:
            start, low = done, target_done
        if change is changes[-1] and source[end:] != target[high:]:
            end, high = len(source), len(target)
        if source[start:end] != target[low:high]:
            edits.append(Edit(start, end, target[low:high], change.type))
        done, target_done = end, high
    return edits
