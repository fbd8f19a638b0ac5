"""Finding the edits between two texts."""

import re
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import Levenshtein, MatchingBlock

from redraft.corpora.edits import Edit, trim_whitespace

UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
# A word or one other character. Kana and kanji count singly, as no spaces mark their words.
TOKEN = re.compile(rf"[^\W{UNSPACED}]+|\S")


def matching_blocks(source: Sequence[str], target: Sequence[str]) -> list[MatchingBlock]:
    """What a shortest edit script keeps, and an empty block at the end."""
    # The hint makes the search start with a narrow band, so similar texts take linear time.
    return Levenshtein.editops(source, target, score_hint=32).as_matching_blocks()


def matches(source: str, target: str, fold_case: bool = False) -> Iterator[tuple[int, int, int, int]]:
    """The tokens that the two texts share, in order, as (source start, end, target start, end)."""
    old, new = list(TOKEN.finditer(source)), list(TOKEN.finditer(target))
    words = [[token[0].lower() if fold_case else token[0] for token in side] for side in (old, new)]
    for block in matching_blocks(*words):
        for i in range(block.size):
            yield old[block.a + i].span() + new[block.b + i].span()


def align(source: str, target: str) -> list[Edit]:
    """Edits of whole tokens that turn `source` into exactly `target`."""
    if source == target:
        return []
    edits = []
    source_done = target_done = 0
    last = (len(source), len(source), len(target), len(target))
    for start, end, target_start, target_end in (*matches(source, target), last):
        text = target[target_done:target_start]
        if text != source[source_done:start]:
            edits.append(trim_whitespace(source, Edit(source_done, start, text)))
        source_done, target_done = end, target_end
    return edits
