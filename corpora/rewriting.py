"""Rewriting a document's source and targets alike, so that its edits still lead from one to the other."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate

from redraft.corpora.alignment import align
from redraft.corpora.annotations import NO_CHANGE
from redraft.corpora.documents import Document
from redraft.corpora.edits import Edit, apply_edits, in_order, trim_whitespace
from redraft.corpora.rows import joined

Changes = Callable[[str], list[Edit]]  # what to replace in a text


class _Rewritten:
    def __init__(self, text: str, changes: Changes) -> None:
        self._changes = changes(text)
        self.text = apply_edits(text, self._changes)
        self._ends = [change.end for change in self._changes]
        self._shifts = [
            0,
            *accumulate(len(new or "") - (end - start) for start, end, new, _ in self._changes),
        ]

    def place(self, at: int) -> int:
        """Where an offset has moved. One inside a replaced stretch goes to its start."""
        i = bisect_right(self._ends, at)
        return (min(at, self._changes[i].start) if i < len(self._changes) else at) + self._shifts[i]


def rewrite(document: Document, changes: Changes) -> Document:
    """An edit that the rewriting makes void is counted as one that changes nothing."""
    if document.rows:
        return joined([rewrite(row, changes) for row in document.rows])._replace(id=document.id)
    source = _Rewritten(document.text, changes)
    annotations, unused = {}, document.unused_edits
    for annotator, edits in document.annotations.items():
        corrections = _move(source, _Rewritten(apply_edits(document.text, edits), changes), edits)
        real = [edit for edit in corrections if edit.text != source.text[edit.start : edit.end]]
        unused += (NO_CHANGE,) * (len(corrections) - len(real))
        marks = [
            Edit(source.place(a), source.place(b), None, kind) for a, b, text, kind in edits if text is None
        ]
        annotations[annotator] = in_order(real + marks)
    return document._replace(text=source.text, annotations=annotations, unused_edits=unused)


def _move(source: _Rewritten, target: _Rewritten, edits: Sequence[Edit]) -> list[Edit]:
    """Text between edits may now differ too, as a space before a new comma does. That joins the edit beside it."""
    moved: list[Edit] = []
    done = target_done = shift = 0

    def between(end: int, target_end: int) -> list[Edit]:
        found = align(source.text[done:end], target.text[target_done:target_end])
        own = [Edit(a + done, b + done, text) for a, b, text, _ in found]
        if own and moved and own[0].start == done:
            moved[-1] = _merge(moved[-1], own.pop(0))
        return own

    for start, end, text, kind in edits:
        if text is None:
            continue
        low, high = target.place(start + shift), target.place(start + shift + len(text))
        shift += len(text) - (end - start)
        edit = Edit(source.place(start), source.place(end), target.text[low:high], kind)
        before = between(edit.start, low)
        if before and before[-1].end == edit.start:
            edit = _merge(before.pop(), edit)
        moved += [*before, edit]
        done, target_done = edit.end, high
    moved += between(len(source.text), len(target.text))
    return [trim_whitespace(source.text, edit) for edit in moved]


def _merge(left: Edit, right: Edit) -> Edit:
    return Edit(left.start, right.end, f"{left.text}{right.text}", left.type or right.type)
