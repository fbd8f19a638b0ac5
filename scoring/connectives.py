"""The insertions that C-F1 compares (section 5.2 of the revision paper)."""

from collections import Counter
from collections.abc import Iterator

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
    revised = list(_sentences(target, language, lexicon))
    if source == target or not any(meaning for _, meaning in revised):
        return []
    original = list(_sentences(source, language, lexicon)) or [("", None)]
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


def _sentences(text: str, language: str, lexicon: Lexicon) -> Iterator[tuple[str, str | None]]:
    """Each sentence without its connective, and that connective's class."""
    rules = LANGUAGES[language]
    openers = {connective.start: connective for connective in rules.connectives(text, lexicon)}
    for start, end in rules.sentences(text):
        opener = openers.get(start)
        yield (text[opener.end : end].lower(), opener.meaning) if opener else (text[start:end].lower(), None)


def _likeness(original: str, revised: str) -> float:
    """The share of character pairs in common. It still finds a split-off piece's sentence."""
    first, second = ([text[i : i + 2] for i in range(len(text))] for text in (original, revised))
    return LCSseq.similarity(first, second) / (len(first) + 4 * len(second) + 1)
