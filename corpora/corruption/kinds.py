"""The kinds of error. To add one, write its maker and list it here; of two that collide, the earlier is made."""

from collections.abc import Iterator
from typing import NamedTuple

from redraft.corpora.corruption import english_context, english_words, japanese_structure, japanese_typos
from redraft.corpora.corruption.passage import Dice, Error, Maker, Passage
from redraft.corpora.languages import LANGUAGES

LEARNED = "learned"


class Kind(NamedTuple):
    switch: str
    rate: float  # of the places that could have the error
    make: Maker | None  # none for the errors that a file gives
    of_words: bool = False  # where errors were learned for a word, those are made instead


def _connective(language: str) -> Maker:
    def make(passage: Passage, dice: Dice) -> Iterator[Error]:
        for found in LANGUAGES[language].connectives(passage.text, passage.lexicon):
            if found.start > passage.sentences[0][0] and dice.hits():
                yield [LANGUAGES[language].deletion(passage.text, found)]

    return make


KINDS: dict[str, dict[str, Kind]] = {
    "en": {
        "connective": Kind("ci", 1.0, _connective("en")),
        "tense": Kind("gec", 0.25, english_context.tense),
        "pronoun": Kind("gec", 0.25, english_context.pronoun),
        "split": Kind("gec", 0.1, english_context.split),
        "run-on": Kind("gec", 0.04, english_context.run_on),
        LEARNED: Kind("gec", 1.0, None),
        "determiner": Kind("gec", 0.1, english_words.determiner, True),
        "preposition": Kind("gec", 0.07, english_words.preposition, True),
        "noun-number": Kind("gec", 0.15, english_words.noun_number, True),
        "agreement": Kind("gec", 0.06, english_words.agreement, True),
        "verb-form": Kind("gec", 0.06, english_words.verb_form, True),
        "word-order": Kind("gec", 0.05, english_words.word_order, True),
        "comma": Kind("gec", 0.12, english_words.comma, True),
        "capital": Kind("gec", 0.015, english_words.capital, True),
        "spelling": Kind("gec", 0.025, english_words.spelling, True),
    },
    "ja": {
        "connective": Kind("ci", 1.0, _connective("ja")),
        "run-on": Kind("other", 0.3, japanese_structure.run_on),
        "swap": Kind("other", 0.05, japanese_structure.swap),
        "unrelated": Kind("other", 0.05, japanese_structure.unrelated),
        "substitution": Kind("gec", 0.08, japanese_typos.substitution),
        "deletion": Kind("gec", 0.08, japanese_typos.deletion),
        "insertion": Kind("gec", 0.08, japanese_typos.insertion),
        "kanji-conversion": Kind("gec", 0.08, japanese_typos.kanji_conversion),
    },
}
