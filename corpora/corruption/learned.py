"""What the learners of a table wrote for which words, and how often; and making errors at those rates."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from pydantic import BaseModel, NonNegativeInt, PositiveInt

from redraft.corpora.alignment import matching_blocks
from redraft.corpora.atomic import write_bytes
from redraft.corpora.corpus import Corpus
from redraft.corpora.corruption.passage import Dice, Error, Passage
from redraft.corpora.errors import RedraftError
from redraft.corpora.places import Location
from redraft.corpora.splitting import is_training
from redraft.corpora.versioned import damaged, read_versioned

FORMAT_VERSION = 1
_KIND = "list of learned errors"
_WORD = re.compile(r"\w+(?:['’-]\w+)*|\S")
_LONGEST = 3  # words on either side of an error
_LEAST_SEEN = 2  # an error that one writer made once says little, and may be their own words
_DOUBT = 5  # right uses that are added to those seen, so that a rare phrase is not always wrong
_WELL_KNOWN = 100  # uses of a word, from which its learned errors replace the built-in ones


class Phrase(BaseModel):
    uses: NonNegativeInt  # in the corrected texts
    wrong: dict[str, PositiveInt]


class LearnedErrors(BaseModel):
    format_version: int = FORMAT_VERSION
    corpus_fingerprint: str
    table: str
    phrases: dict[str, Phrase]  # by their words, between spaces

    @classmethod
    def learn(cls, corpus: str | Location | Corpus, table: str) -> "LearnedErrors":
        """From the table's training rows alone."""
        corpus = Corpus.open(corpus)
        about = corpus.table(table)
        splits = list(filter(is_training, about.splits))
        if about.language != "en" or about.synthetic or about.tokenised or not splits:
            raise RedraftError(f"{table}: errors are learned from the training split of real, raw English.")

        def words(*columns: str) -> Iterator[list[list[str]]]:
            for row in (row for split in splits for row in corpus.rows(table, split, columns)):
                yield [_WORD.findall(row[column]) for column in columns]

        wrong: dict[str, Counter[str]] = defaultdict(Counter)
        for source, target in words("source", "target"):
            for right, written in _errors(source, target):
                wrong[right][written] += 1
        kept = {
            right: common
            for right, own in wrong.items()
            if (common := {x: n for x, n in own.items() if n >= _LEAST_SEEN})
        }
        wanted, uses = {tuple(right.split(" ")): right for right in kept}, Counter[str | None]()
        for [target] in words("target"):
            runs = (zip(*(target[i:] for i in range(n)), strict=False) for n in range(1, _LONGEST + 1))
            uses.update(filter(None, map(wanted.get, chain(*runs))))
        phrases = {right: Phrase(uses=uses[right], wrong=own) for right, own in sorted(kept.items())}
        return cls(corpus_fingerprint=corpus.fingerprint, table=table, phrases=phrases)

    @classmethod
    def load(cls, path: Location) -> "LearnedErrors":
        try:
            return cls.model_validate(read_versioned(path, _KIND, FORMAT_VERSION))
        except OSError as error:
            raise RedraftError(f"{path}: cannot be read. `redraft learn-errors` writes it.") from error
        except ValueError as error:
            raise damaged(path, _KIND, error) from error

    def save(self, path: Location) -> None:
        write_bytes(path, self.model_dump_json(indent=1).encode())

    @cached_property
    def well_known(self) -> frozenset[str]:
        return frozenset(right for right, phrase in self.phrases.items() if phrase.uses >= _WELL_KNOWN)

    def make(self, passage: Passage, dice: Dice) -> Iterator[Error]:
        for start, end in passage.sentences:
            found = list(_WORD.finditer(passage.text, start, end))
            words = [word[0] for word in found]
            for i in range(len(words) - 1):  # the stop stays, or the error would be one of sentence bounds
                for j, right in _phrases(words[:-1], i) if words[i] in self._openers else ():
                    if (phrase := self.phrases.get(right)) and dice.hits(
                        sum(phrase.wrong.values()) / (phrase.uses + _DOUBT)
                    ):
                        [written] = dice.choices(list(phrase.wrong), list(phrase.wrong.values()))
                        yield [
                            passage.replace(
                                found[i].start(),
                                found[j - 1].end(),
                                re.sub(r" (?=[,.;:!?])", "", written),
                                exactly=True,
                            )
                        ]

    @cached_property
    def _openers(self) -> frozenset[str]:
        return frozenset(right.partition(" ")[0] for right in self.phrases)


def _phrases(words: list[str], start: int) -> Iterator[tuple[int, str]]:
    """Those that begin at `start`, longest first, each with its end."""
    for end in range(min(start + _LONGEST, len(words)), start, -1):
        yield end, " ".join(words[start:end])


def _errors(source: list[str], target: list[str]) -> Iterator[tuple[str, str]]:
    """Each right phrase and what was written for it. Words that should not be there count to the word after them."""
    i = j = 0
    for a, b, size in matching_blocks(source, target):
        anchor = int(j == b and size > 0)
        written, right = source[i : a + anchor], target[j : b + anchor]
        if (
            written != right
            and 0 < len(right) <= _LONGEST >= len(written)
            and not {".", "!", "?"} & {*written, *right}
        ):
            yield " ".join(right), " ".join(written)
        i, j = a + size, b + size
