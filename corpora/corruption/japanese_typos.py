"""JWTD's four kinds of typo. A rate is the share of the sentences that get one."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from redraft.corpora.corruption.homophones import homophones
from redraft.corpora.corruption.passage import Dice, Error, Maker, Passage
from redraft.corpora.edits import Edit
from redraft.corpora.languages.japanese import tag

_KANA = re.compile("[ぁ-んァ-ヶ]")
_PARTICLES = "のをにがはでとも"
# Kana that differ by one key: in the vowel, or in size.
_ROWS = (
    *("あいうえお", "かきくけこ", "さしすせそ", "たちつてと", "なにぬねの", "はひふへほ", "まみむめも"),
    *("らりるれろ", "がぎぐげご", "だでど", "ばびぶべぼ", "つっ", "やゃ", "ゆゅ", "よょ"),
)
_TO_KATAKANA = 0x60
_LONGEST = 1000  # characters of a sentence that are tagged

Change = Callable[[str, Dice], tuple[int, int, str] | None]


def _each_sentence(change: Change) -> Maker:
    def make(passage: Passage, dice: Dice) -> Iterator[Error]:
        for start, end in passage.sentences:
            if dice.hits() and (found := change(passage.text[start:end], dice)):
                yield [Edit(start + found[0], start + found[1], found[2])]

    return make


def _any_kana(sentence: str, dice: Dice) -> int | None:
    places = [kana.start() for kana in _KANA.finditer(sentence, 1)]
    return dice.choice(places) if places else None


@_each_sentence
def substitution(sentence: str, dice: Dice) -> tuple[int, int, str] | None:
    if (at := _any_kana(sentence, dice)) is None:
        return None
    kana, shift = sentence[at], _TO_KATAKANA * (sentence[at] > "ん")
    near = [chr(ord(other) + shift) for row in _ROWS if chr(ord(kana) - shift) in row for other in row]
    voicings = (
        unicodedata.normalize("NFC", unicodedata.normalize("NFD", kana)[0] + mark)
        for mark in ("", "\u3099", "\u309a")
    )
    others = [
        x for x in (_PARTICLES if kana in _PARTICLES else (*near, *voicings)) if len(x) == 1 and x != kana
    ]
    return (at, at + 1, dice.choice(others)) if others else None


@_each_sentence
def deletion(sentence: str, dice: Dice) -> tuple[int, int, str] | None:
    return None if (at := _any_kana(sentence, dice)) is None else (at, at + 1, "")


@_each_sentence
def insertion(sentence: str, dice: Dice) -> tuple[int, int, str] | None:
    """A kana or two typed twice, or a particle left over from rewording."""
    if (at := _any_kana(sentence, dice)) is None:
        return None
    extras = [sentence[at], sentence[at - 1 : at + 1]] if _KANA.match(sentence, at - 1) else [sentence[at]]
    return at + 1, at + 1, dice.choice(extras + [dice.choice(_PARTICLES)] * 2 * (sentence[at] in _PARTICLES))


@_each_sentence
def kanji_conversion(sentence: str, dice: Dice) -> tuple[int, int, str] | None:
    choices = [(word, others) for word in tag(sentence[:_LONGEST]) if (others := homophones(word.feature))]
    if not choices:
        return None
    word, others = dice.choice(choices)
    return word.start, word.end, dice.choice(others)
