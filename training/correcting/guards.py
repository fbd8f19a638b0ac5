"""Keeping a model's accidents from the user: lost endings, and characters that it does not know."""

import unicodedata
from collections import Counter
from functools import lru_cache

from redraft.corpora.alignment import align
from redraft.corpora.edits import apply_edits
from redraft.training.vocabulary import Vocabulary

TOO_LONG = "too long for the model"
NO_END = "the output did not end"
CUT_SHORT = "the output lost too much of the text"

_BROKEN = "\ufffd"  # what bytes that spell no character decode to
_SHORT = 30  # characters; so short a text may well be halved
_LONGEST_LOSS = 100  # characters in a row


def is_cut_short(source: str, output: str) -> bool:
    if not output or (len(source) > _SHORT and 2 * len(output) < len(source)):
        return True
    if len(source) - len(output) <= _LONGEST_LOSS:
        return False
    return any(edit.end - edit.start - len(edit.text or "") > _LONGEST_LOSS for edit in align(source, output))


class RareCharacters:
    """Letters and symbols that a vocabulary spells in bytes. A model may move them, but not change them."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._is_rare = lru_cache(maxsize=None)(self._spelled_in_bytes)

    def restore(self, source: str, output: str) -> str:
        """`output` without the edits that lose or invent such a character."""
        if self._count(source) == self._count(output):
            return output
        edits = align(source, output)
        return apply_edits(
            source, [e for e in edits if not self._count(source[e.start : e.end] + (e.text or ""))]
        )

    def _count(self, text: str) -> Counter[str]:
        return Counter(() if text.isascii() else filter(self._is_rare, text))

    def _spelled_in_bytes(self, character: str) -> bool:
        # BART has no token for `’`, and must still be able to correct `it’s`.
        is_mark = unicodedata.category(character).startswith(("P", "Z"))
        return character == _BROKEN or (not is_mark and len(self._vocabulary.encode([character])[0]) > 1)
