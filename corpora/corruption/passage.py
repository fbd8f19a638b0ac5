"""A clean text as the makers of errors see it."""

import random
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from redraft.corpora.edits import Edit
from redraft.corpora.languages.lexicon import Lexicon
from redraft.corpora.languages.stops import Span


class Word(NamedTuple):
    start: int
    end: int
    text: str
    tag: str  # Penn Treebank's
    lemma: str


@dataclass(frozen=True)
class Passage:
    text: str
    sentences: list[Span]
    words: list[list[Word]]  # of each sentence; English only
    others: Sequence[str]  # texts of other articles
    lexicon: Lexicon

    def replace(self, start: int, end: int, new: str, exactly: bool = False) -> Edit:
        """Put words in place of words, with the spaces and the capital that the place calls for, unless `exactly`."""
        text = self.text
        opens = text[start:end][:1].isupper() and bisect_left(self.sentences, (start,)) < bisect_left(
            self.sentences, (start + 1,)
        )
        if new:
            if new[0] in ",.;:!?" and text[start - 1 : start] == " ":
                start -= 1
            elif new[0].isalnum() and text[start - 1 : start].isalnum() and not text[start].isalnum():
                new = f" {new}"
            return Edit(start, end, new[0].upper() + new[1:] if opens and not exactly else new)
        spaced_before, spaced_after = text[start - 1 : start] in ("", " ", "\n"), text[end : end + 1] == " "
        if spaced_before and spaced_after:
            return (
                Edit(start, end + 2, text[end + 1 : end + 2].upper())
                if opens and text[end + 1 :]
                else Edit(start, end + 1, "")
            )
        return Edit(start - (text[start - 1 : start] == " "), end, "")


class Dice(random.Random):
    """One kind's randomness in one document."""

    rate = 0.0

    def hits(self, share: float = 1.0) -> bool:
        return self.random() < self.rate * share


Error = list[Edit]  # edits of the clean text, all of which are made or none
Maker = Callable[[Passage, Dice], Iterator[Error]]
