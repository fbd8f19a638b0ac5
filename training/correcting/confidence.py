"""How sure a model is of each edit. A search must write something for a word that it knows to be wrong."""

import math
import re
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations

from redraft.corpora.alignment import align
from redraft.corpora.edits import Edit, apply_edits
from redraft.training.decoding.cursor import Output
from redraft.training.vocabulary import Vocabulary

_WORD = re.compile(r"\w+")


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
        """Each with the probability of its tokens."""
        edits, ends = align(self._source, self._written.strip()), self._vocabulary.ends(self._output.tokens)
        tokens, shift = [], len(self._written) - len(self._written.lstrip())
        for start, end, text, _ in edits:
            first, last = start + shift, start + shift + len(text or "")
            shift = last - end
            # The token that follows an edit says that it ends there, and is all that speaks for a deletion.
            tokens.append(set(range(bisect_right(ends, first), bisect_right(ends, last) + 1)))
        shared = (set().union(*(tokens[i] for i in group)) for group in _groups(self._source, edits, tokens))
        sums = (sum(self._output.log_probabilities[token] for token in group) for group in shared)
        return list(zip(edits, map(math.exp, sums), strict=True))


def _groups(source: str, edits: Sequence[Edit], tokens: Sequence[set[int]]) -> list[set[int]]:
    """For each edit, those that stand or fall with it. Half of a move would lose a word, or double it."""
    removed = [set(_WORD.findall(source[edit.start : edit.end].lower())) for edit in edits]
    added = [set(_WORD.findall((edit.text or "").lower())) for edit in edits]
    groups = [{number} for number in range(len(edits))]
    for a, b in combinations(range(len(edits)), 2):
        if b not in groups[a] and (tokens[a] & tokens[b] or removed[a] & added[b] or added[a] & removed[b]):
            for number in (both := groups[a] | groups[b]):
                groups[number] = both
    return groups
