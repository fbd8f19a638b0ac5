"""Fitting the whitespace of annotators' edits.

Annotation tools record words, not the spaces around them, so an edit applied literally often leaves
`a  b`, `word .` or `ofthe`. Each place where a correction meets its neighbour is a seam. A seam gets the
whitespace that its two sides call for; the writer's own odd spacing is left alone.
"""

import re
from dataclasses import dataclass, field

from redraft.corpora.alignment import UNSPACED
from redraft.corpora.edits import Edit, trim_whitespace

_CLOSING = frozenset(",.;:!?)")
_CLITIC = re.compile(r"(?:n['’]t|['’](?:s|m|d|ll|re|ve))\b", re.IGNORECASE)
_SUFFIX = re.compile(r"(?:s|es|d|ed|ing|ly)\b")
_SPLIT_NUMBER = re.compile(r"\d[.,:]\d")
_SPACE_BEFORE_MARK = re.compile(r"(?<! ) +(?=[,.;:!?](?!\d|\.))")
_DOUBLE_SPACE = re.compile("  +")
_GLUED_TO_MARK = re.compile(r"(?<=\A[,.;:!?])(?=[A-Za-z])")
_UNSPACED = re.compile(f"[{UNSPACED}]")


@dataclass
class _Draft:
    """A correction as whitespace, words and whitespace."""

    start: int
    end: int
    lead: str
    core: str
    trail: str
    type: str | None


@dataclass
class _Seam:
    """All that lies between two stretches of visible text, where an edit is involved."""

    left: str  # the last visible characters before it
    opener: _Draft | None = None  # the correction that ends at the seam
    deletions: list[_Draft] = field(default_factory=list)
    closer: _Draft | None = None  # the correction that begins at the seam


def fit_whitespace(source: str, corrections: list[Edit]) -> list[Edit]:
    """The same corrections, adding no double space, no space before punctuation and no glued word."""
    drafts = [_draft(source, edit) for edit in corrections]
    seam: _Seam | None = None
    done = 0
    for draft in drafts:
        kept = source[done : draft.start].rstrip()
        if seam is None or kept:
            if seam is not None:
                _fit(source, seam)
            seam = _Seam(kept[-2:])
        if draft.core:
            seam.closer = draft
            _fit(source, seam)
            seam = _Seam((seam.left + draft.core)[-2:], opener=draft)
        else:
            seam.deletions.append(draft)
        done = draft.end
    if seam is not None:
        _fit(source, seam)
    return [trim_whitespace(source, Edit(d.start, d.end, d.lead + d.core + d.trail, d.type)) for d in drafts]


def _draft(source: str, edit: Edit) -> _Draft:
    text = edit.text or ""
    span = source[edit.start : edit.end]
    core = text.strip()
    lead, trail = text.split(core, 1) if core else (text, "")
    for fault, mended in ((_DOUBLE_SPACE, " "), (_SPACE_BEFORE_MARK, ""), (_GLUED_TO_MARK, " ")):
        if not fault.search(span):
            core = fault.sub(mended, core)
    return _Draft(edit.start, edit.end, lead, core, trail, edit.type)


def _fit(source: str, seam: _Seam) -> None:
    opener, closer = seam.opener, seam.closer
    drafts = [draft for draft in (opener, *seam.deletions, closer) if draft]
    start = opener.end if opener else drafts[0].start
    end = closer.start if closer else drafts[-1].end
    while not opener and start and source[start - 1].isspace():
        start -= 1
    while not closer and end < len(source) and source[end].isspace():
        end += 1

    # The source's whitespace that survives between the edits, and the whitespace that the edits bring.
    bounds = [start, *(at for draft in seam.deletions for at in (draft.start, draft.end)), end]
    kept = list(zip(bounds[::2], bounds[1::2], strict=True))
    brought = [
        opener.trail if opener else "",
        *(d.lead for d in seam.deletions),
        closer.lead if closer else "",
    ]
    runs = [run for run in (*(source[a:b] for a, b in kept), *brought) if run]
    right = closer.core if closer else source[end : end + 4]
    wanted = _wanted(source, start, end, seam, right, runs)
    if runs == ([wanted] if wanted else []):
        return

    stays = next((i for i, (a, b) in enumerate(kept) if wanted and source[a:b] == wanted), None)
    for i, (a, b) in enumerate(kept):
        if i == stays:
            continue
        if i < len(seam.deletions):
            seam.deletions[i].start = a
        elif seam.deletions:
            seam.deletions[-1].end = b
        elif closer:
            closer.start = a
        elif opener:
            opener.end = b
    for draft in seam.deletions:
        draft.lead = ""
    missing = wanted if stays is None else ""
    if closer:
        closer.lead, missing = missing, ""
    if opener:
        opener.trail, missing = missing, ""
    if missing:
        seam.deletions[0].lead = missing


def _wanted(source: str, start: int, end: int, seam: _Seam, right: str, runs: list[str]) -> str:
    """The whitespace for the seam that stands for `source[start:end]`, given the `runs` it would have."""
    covered = source[start:end]
    if not seam.left or not right:  # an end of the text keeps its own margin
        margin = (
            covered[: len(covered) - len(covered.lstrip())] if right else covered[len(covered.rstrip()) :]
        )
        return margin if margin in runs else ""
    if not runs:
        return " " if _is_glued(source, start, end, seam.left, right) else ""
    run = max(runs, key=lambda run: run.count("\n"))  # the first, unless another breaks the line
    if right[0] in _CLOSING and not re.match(r"\.\d", right):
        writers_own = source[end - 1 : end].isspace() and source[end : end + 1] in _CLOSING
        return covered[len(covered.rstrip()) :] if writers_own else ""
    if seam.left[-1] == "(" and not covered[:1].isspace():
        return ""
    # Two spaces stay where the writer put two after these words, not where two single ones met.
    is_own = covered.startswith(run) and not (seam.opener and seam.opener.start == seam.opener.end)
    return run if "\n" in run or len(run) == 1 or is_own or covered.endswith(run) else " "


def _is_glued(source: str, start: int, end: int, left: str, right: str) -> bool:
    """Whether `left` and `right` need a space that the source gives no reason to leave out."""
    contact = _contact(left[-1], right[0])
    if not contact or _CLITIC.match(right) or _SPLIT_NUMBER.fullmatch(left + right[0]):
        return False
    around = source[max(start - 1, 0) : end + 1]
    if contact == "words":
        if _SUFFIX.match(right) and not any(c.isspace() for c in source[start : end + 1][:-1]):
            return False  # cat|s, it|'s -> it|s
        if _CLITIC.match(source, start):
            return True  # do|n't -> do not
        if source[start:end] in ("-", "'", "’"):
            return False  # e-mail -> email
    inside = start > 0 and end < len(source) and not any(c.isspace() for c in around)
    return not (inside and _contact(*around[:2]) == contact and _contact(*around[-2:]) is not None)


def _contact(left: str, right: str) -> str | None:
    if not (right.isalnum() or right == "(") or _UNSPACED.search(left + right):
        return None
    return "words" if left.isalnum() else "mark" if left in _CLOSING else None
