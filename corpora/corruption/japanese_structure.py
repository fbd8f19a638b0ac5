"""Faults that the revision paper's guidelines 2, 5 and 6 mend."""

import re
from collections.abc import Iterator
from itertools import pairwise

from redraft.corpora.corruption.passage import Dice, Error, Passage
from redraft.corpora.edits import Edit
from redraft.corpora.languages import japanese

TOO_LONG = 60  # characters
# How a sentence ends, and the continuative form that carries it on into the next.
_CONTINUATIVE = {
    **dict.fromkeys(["である", "であった", "だった", "です", "でした"], "であり"),
    **dict.fromkeys(["ている", "ていた", "ています"], "ており"),
    **dict.fromkeys(["でいる", "でいた"], "でおり"),
    **dict.fromkeys(["ある", "あった", "あります"], "あり"),
    **dict.fromkeys(["なる", "なった", "なります"], "なり"),
    **dict.fromkeys(["する", "した", "します", "しました"], "し"),
    **dict.fromkeys(["れる", "れた", "れます"], "れ"),
    **dict.fromkeys(["める", "めた"], "め"),
    **dict.fromkeys(["ける", "けた"], "け"),
    **dict.fromkeys(["える", "えた"], "え"),
    **dict.fromkeys(["行う", "行った"], "行い"),
    "いう": "いい",
    "多い": "多く",
}
_ENDING = re.compile(f"({'|'.join(_CONTINUATIVE)})。$")
_PLAIN = re.compile(r"[^「」『』\n]{10,}[^。]。")


def run_on(passage: Passage, dice: Dice) -> Iterator[Error]:
    """Of the pairs of sentences that make one of over 60 characters."""
    text = passage.text
    openers = {connective.start for connective in japanese.connectives(text, passage.lexicon)}
    joined_up_to = 0
    for (start, end), (next_start, next_end) in pairwise(passage.sentences):
        is_free = start >= joined_up_to and end == next_start and next_start not in openers
        if (
            is_free
            and next_end - start > TOO_LONG
            and (ending := _ENDING.search(text, max(start, end - 8), end))
            and dice.hits()
        ):
            joined_up_to = next_end
            yield [Edit(ending.start(), end, f"{_CONTINUATIVE[ending[1]]}、")]


def swap(passage: Passage, dice: Dice) -> Iterator[Error]:
    """Of the paragraphs of three sentences or more. The first sentence stays."""
    pairs = [
        (a, b) for a, b in pairwise(passage.sentences[1:]) if a[1] == b[0] and passage.text[b[1] - 1] == "。"
    ]
    if pairs and dice.hits():
        (start, end), (_, next_end) = dice.choice(pairs)
        yield [Edit(start, end, ""), Edit(next_end, next_end, passage.text[start:end])]


def unrelated(passage: Passage, dice: Dice) -> Iterator[Error]:
    """Of the paragraphs of two sentences or more."""
    places = [end for _, end in passage.sentences if passage.text[end - 1] == "。"]
    if len(places) > 1 and passage.others and dice.hits():
        other = dice.choice(passage.others)
        sentences = [other[start:end] for start, end in japanese.sentences(other)]
        if fitting := [
            x for x in sentences if len(x) <= TOO_LONG and _PLAIN.fullmatch(x) and x not in passage.text
        ]:
            at = dice.choice(places)
            yield [Edit(at, at, dice.choice(fitting))]
