"""Comparing a system's edits with several annotators', by the rules of `errant_compare`."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Literal

from redraft.corpora.m2 import UNCORRECTED, TokenEdit
from redraft.scoring.counts import Counts, total

Mode = Literal["correction", "typed-correction", "span-detection", "token-detection"]
Tier = Literal["operation", "main", "full"]
Annotations = Iterable[Sequence[TokenEdit]]  # one segment's edits, for each of its annotators
_Typed = dict[Hashable, list[str]]  # the types of the edits that count as the same


def compare(
    hypotheses: Iterable[Annotations], references: Iterable[Annotations], mode: Mode, beta: float
) -> tuple[list[Counts], dict[str, Counts]]:
    """Counts by segment and by type. Each segment takes the annotator who best serves the score so far."""
    segments = []
    so_far = Counts()
    tally: Counter[tuple[str, int]] = Counter()
    for proposed, wanted in zip(hypotheses, references, strict=True):
        golds = [_index(edits, mode) for edits in wanted]
        options = [list(_outcomes(_index(edits, mode), gold)) for edits in proposed for gold in golds]
        counts = [Counts(*(sum(column == i for _, column in option) for i in range(3))) for option in options]
        # The official tool rounds before it compares, and that decides some ties.
        ranks = [(round(so_far.plus(c).f(beta), 4), c.tp, -c.fp, -c.fn) for c in counts]
        best = ranks.index(max(ranks))
        segments.append(counts[best])
        so_far = so_far.plus(counts[best])
        tally.update(options[best])
    return segments, {kind: Counts(*(tally[kind, i] for i in range(3))) for kind, _ in sorted(tally)}


def by_tier(types: dict[str, Counts], tier: Tier) -> dict[str, Counts]:
    """Sum `R:NOUN:NUM` under `R` or `NOUN:NUM`. A type of another scheme keeps its whole name."""
    groups = defaultdict(list)
    for kind, counts in types.items():
        if tier != "full" and kind.startswith(("M:", "R:", "U:")):
            kind = kind[0] if tier == "operation" else kind[2:]
        groups[kind].append(counts)
    return {kind: total(groups[kind]) for kind in sorted(groups)}


def _index(edits: Sequence[TokenEdit], mode: Mode) -> _Typed:
    index: _Typed = defaultdict(list)
    for edit in edits:
        for key in _keys(edit, mode):
            index[key].append(edit.type)
    return index


def _keys(edit: TokenEdit, mode: Mode) -> Iterable[Hashable]:
    match mode:
        case "token-detection":  # an insertion points at the token after it
            return range(edit.start, max(edit.end, edit.start + 1))
        case "span-detection":
            return [edit[:2]]
        case _ if edit.type == UNCORRECTED:
            return []
        case "typed-correction":
            return [edit]
        case _:
            return [edit[:3]]


def _outcomes(proposed: _Typed, wanted: _Typed) -> Iterator[tuple[str, int]]:
    """A type and a field of `Counts` for each edit. A hit has the reference's type."""
    for key, kinds in wanted.items():
        yield from ((kind, 0 if key in proposed else 2) for kind in kinds)
    for key, kinds in proposed.items():
        if key not in wanted:
            yield from ((kind, 1) for kind in kinds)
