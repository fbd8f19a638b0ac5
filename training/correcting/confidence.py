"""How sure a model is of each edit. A search must write something for a word that it knows to be wrong."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, pairwise

from redraft.corpora.alignment import TOKEN, align
from redraft.corpora.edits import Edit, apply_edits
from redraft.training.decoding.cursor import Output
from redraft.training.vocabulary import Vocabulary

_NEAR = 1  # words after an edit, within which the next may only be its consequence
_PAIRED = re.compile(r'["“”()\[\]「」『』（）]')


class Proposal:
    """What a model wrote for `source`."""

    def __init__(self, source: str, output: Output, vocabulary: Vocabulary) -> None:
        self._source, self._output, self._vocabulary = source, output, vocabulary
        self._written = vocabulary.decode(output.tokens)

    def text(self, min_confidence: float) -> str:
        if not min_confidence:
            return self._written.strip()
        return apply_edits(self._source, [edit for edit, sure in self.edits if sure >= min_confidence])

    @cached_property
    def edits(self) -> list[tuple[Edit, float]]:
        """Each with the probability of its tokens, or that of an edit that it needs, if that is less."""
        written, logs = self._written, self._output.log_probabilities
        edits, ends = align(self._source, written.strip()), self._vocabulary.ends(self._output.tokens)
        own, shift = [], len(written) - len(written.lstrip())
        for start, end, text, _ in edits:
            first, last = len(written[: start + shift].rstrip()), start + shift + len(text or "")
            shift = last - end
            # The token that follows an edit says that it ends there, and is all that speaks for a deletion.
            own.append(math.exp(sum(logs[bisect_right(ends, first) : bisect_right(ends, last) + 1])))
        needs = list(_needs(self._source, edits))
        while weaker := [(edit, needed) for edit, needed in needs if own[needed] < own[edit]]:
            for edit, needed in weaker:
                own[edit] = min(own[edit], own[needed])
        return list(zip(edits, own, strict=True))


def _needs(source: str, edits: Sequence[Edit]) -> Iterator[tuple[int, int]]:
    """Pairs of edits, by number, of which the first must not stay if the second goes."""
    for number, (before, edit) in enumerate(pairwise(edits), 1):
        if len(TOKEN.findall(source, before.end, edit.start)) <= _NEAR:
            yield number, number - 1
    old, new = [source[edit.start : edit.end] for edit in edits], [edit.text or "" for edit in edits]
    removed, added = (
        [set(filter(str.isalnum, TOKEN.findall(x.lower()))) for x in side] for side in (old, new)
    )
    paired = [
        _PAIRED.findall(before) != _PAIRED.findall(after) for before, after in zip(old, new, strict=True)
    ]
    for a, b in combinations(range(len(edits)), 2):
        if removed[a] & added[b] or added[a] & removed[b] or (paired[a] and paired[b]):  # a move, or quotes
            yield from ((a, b), (b, a))
