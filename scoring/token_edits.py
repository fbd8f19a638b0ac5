"""From edits at character offsets to M2's edits of whole tokens, as the GEC paper's references were made."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence

from rapidfuzz.distance import Postfix, Prefix

from redraft.corpora.edits import Edit, apply_edits
from redraft.corpora.languages.stops import Span
from redraft.corpora.m2 import UNCORRECTED, Block, TokenEdit
from redraft.scoring.tokens import cut, tokenise


def to_block(source: str, annotations: Mapping[int, Sequence[Edit]], language: str) -> Block:
    plain, spans = cut(source, language)
    tokens = [plain[start:end] for start, end in spans]
    starts, ends = [start for start, _ in spans], [end for _, end in spans]

    def covered(start: int, end: int) -> Span:
        first = bisect_right(ends, start)
        return first, max(first, bisect_left(starts, end))

    converted = {}
    for annotator, edits in annotations.items():
        corrections = []
        for start, end, text, kind in _grow(source, edits, spans, language == "en"):
            edit = _minimise(tokens, *covered(start, end), tokenise(text or "", language), kind)
            if edit.start < edit.end or edit.correction:
                corrections.append(edit)
        places = [edit[:2] for edit in corrections]
        marks = [
            TokenEdit(first, last, " ".join(tokens[first:last]), UNCORRECTED)
            for first, last in (covered(edit.start, edit.end) for edit in edits if edit.text is None)
            if not _holds_one(first, last, places)
        ]
        converted[annotator] = sorted(corrections + marks, key=lambda edit: edit[:2])
    return Block(tokens, converted)


def _holds_one(first: int, last: int, places: list[Span]) -> bool:
    """Whether a correction lies in a marked span. The correction then stands for the error."""
    i = bisect_right(places, first, key=lambda place: place[1])
    return i < len(places) and places[i][0] < last


def _grow(source: str, edits: Sequence[Edit], spans: list[Span], spaced: bool) -> Iterator[Edit]:
    """Corrections widened to whole tokens. Those that then overlap become one."""
    target = apply_edits(source, edits)

    def token_at(at: int) -> Span:
        i = bisect_right(spans, at, key=lambda span: span[0]) - 1
        return spans[i] if i >= 0 and at < spans[i][1] else (at, at)

    def is_newly_glued(at: int, target_at: int) -> bool:
        """`cat` + `s`, or `e-mail` without its hyphen."""
        return spaced and _is_inside_word(target, target_at) and not _is_inside_word(source, at)

    grown: list[tuple[int, int, int, int, str | None]] = []  # the span, and the shift before and after it
    shift = 0
    for start, end, text, kind in edits:
        if text is None:
            continue
        before, shift = shift, shift + len(text) - (end - start)
        low = token_at(start - 1 if start and is_newly_glued(start, start + before) else start)[0]
        high = token_at(end)[1] if token_at(end)[0] < end or is_newly_glued(end, end + shift) else end
        while grown and low < grown[-1][1]:
            last = grown.pop()
            low, high, before, kind = min(low, last[0]), max(high, last[1]), last[2], last[4]
        grown.append((low, high, before, shift, kind))
    for low, high, before, after, kind in grown:
        yield Edit(low, high, target[low + before : high + after], kind)


def _is_inside_word(text: str, at: int) -> bool:
    return 0 < at < len(text) and text[at - 1 : at + 1].isalnum()


def _minimise(tokens: list[str], start: int, end: int, correction: list[str], kind: str | None) -> TokenEdit:
    low = Prefix.similarity(tokens[start:end], correction)
    ending = Postfix.similarity(tokens[start + low : end], correction[low:])
    start, end, high = start + low, end - ending, len(correction) - ending
    operation = "M" if start == end else "R" if low < high else "U"
    return TokenEdit(
        start, end, " ".join(correction[low:high]), re.sub(r"[|\s]", "_", kind or f"{operation}:OTHER")
    )
