"""The insertions that C-F1 compares (section 5.2 of the revision paper)."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from rapidfuzz.distance import LCSseq

from redraft.corpora.languages import LANGUAGES
from redraft.corpora.languages.lexicon import Lexicon
from redraft.corpora.m2 import TokenEdit

_REACH = 12  # sentences that one may have moved


def inserted_connectives(source: str, target: str, language: str, lexicon: Lexicon) -> list[TokenEdit]:
    """The connectives that open a sentence of `target`, where the source has none of their class.

    Each is given as (source sentence, which piece of it if it was split, class), so that any two words of
    one class, before the same sentence, are equal.
    """
    if source == target or not any(LANGUAGES[language].connectives(target, lexicon)):
        return []
    revised = _sentences(target, language, lexicon)
    original = list(_sentences(source, language, lexicon)) or [([], None)]
    inserted = []
    pieces: Counter[int] = Counter()
    expected = 0
    for body, meaning in revised:
        near = range(max(expected - _REACH, 0), min(expected + _REACH, len(original)))
        origin = max(near, key=lambda i: (_likeness(original[i][0], body), -abs(i - expected)))
        if meaning and (pieces[origin] or meaning != original[origin][1]):
            inserted.append(TokenEdit(origin, pieces[origin], meaning, meaning))
        pieces[origin] += 1
        expected = origin + 1
    return inserted


def _sentences(text: str, language: str, lexicon: Lexicon) -> Iterator[tuple[list[int], str | None]]:
    """The pairs of characters in each sentence after its connective, and that connective's class."""
    rules = LANGUAGES[language]
    openers = {connective.start: connective for connective in rules.connectives(text, lexicon)}
    for start, end in rules.sentences(text):
        opener = openers.get(start)
        codes = list(map(ord, text[opener.end if opener else start : end].lower()))
        yield [a << 21 | b for a, b in pairwise([*codes, 0])], opener.meaning if opener else None


def _likeness(original: list[int], revised: list[int]) -> float:
    """The share of character pairs in common. It still finds a split-off piece's sentence."""
    return LCSseq.similarity(original, revised) / (len(original) + 4 * len(revised) + 1)
