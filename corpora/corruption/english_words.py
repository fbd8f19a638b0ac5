"""English errors that a sentence reveals by itself. A rate is the share of the words that could have the error."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from redraft.corpora.corruption.english_tags import plural, with_ing, with_s
from redraft.corpora.corruption.passage import Dice, Error, Maker, Passage, Word
from redraft.corpora.edits import Edit

# What learners write for a word. An empty entry leaves it out.
_DETERMINERS = {
    "the": ["", "", "", "", "a"],
    "a": ["", "", "", "the", "an"],
    "an": ["", "", "a", "the"],
    "this": ["these", "the"],
    "these": ["this"],
    "those": ["that"],
    "many": ["much"],
    "much": ["many"],
}
_PREPOSITIONS = {
    "in": ["on", "at", "to", "of", ""],
    "on": ["in", "in", "at", ""],
    "at": ["in", "in", "on", "to", ""],
    "to": ["for", "in", "at", "", ""],
    "for": ["to", "of", "in", "during", ""],
    "of": ["for", "in", "from", ""],
    "with": ["by", "to", "of", ""],
    "by": ["with", "for", "from"],
    "from": ["of", "in", "by"],
    "about": ["of", "on", "for", ""],
    "into": ["in", "to"],
    "than": ["then", "that"],
}
_BE = {"is": "are", "are": "is", "was": "were", "were": "was"}
_SOUNDS = [
    ("ie", "ei"),
    ("ei", "ie"),
    ("ph", "f"),
    ("ou", "o"),
    ("ea", "e"),
    ("ce", "se"),
    ("tion", "sion"),
    ("ent", "ant"),
    ("ful", "full"),
]

Change = Callable[[Word, Word | None, Dice], str | None]  # of a word, given the one before it


def _each_word(change: Change) -> Maker:
    def make(passage: Passage, dice: Dice) -> Iterator[Error]:
        for words in passage.words:
            for before, word in zip([None, *words], words, strict=False):
                is_whole = word.text.isalpha() and passage.text[word.end : word.end + 1] not in (
                    "'",
                    "’",
                    "-",
                )
                stands_apart = (
                    is_whole
                    and (before is None or before.end < word.start)
                    and not passage.text.startswith("n't", word.end)
                )
                if stands_apart and dice.hits() and (new := change(word, before, dice)) is not None:
                    yield [passage.replace(word.start, word.end, new)]

    return make


@_each_word
def spelling(word: Word, before: Word | None, dice: Dice) -> str | None:
    text = word.text
    if len(text) < 5 or not (text.islower() and text.isascii()):
        return None
    i = dice.randrange(1, len(text) - 1)
    slips = [
        text[:i] + text[i + 1 :],
        text[:i] + text[i + 1] + text[i] + text[i + 2 :],
        text[: i + 1] + text[i:],
    ]
    guesses = [text.replace(right, wrong, 1) for right, wrong in _SOUNDS] + [
        re.sub(r"(.)\1", r"\1", text, count=1)
    ] * 2
    if text[i] in "aeiou":
        guesses.append(text[:i] + dice.choice("aeiou") + text[i + 1 :])
    return dice.choice([wrong for wrong in slips + guesses if wrong != text])


@_each_word
def determiner(word: Word, before: Word | None, dice: Dice) -> str | None:
    if word.text.lower() in _DETERMINERS and word.tag in ("DT", "JJ"):
        return dice.choice(_DETERMINERS[word.text.lower()])
    is_bare = (
        word.tag in ("NN", "NNS") and word.text.islower() and before and before.tag.startswith(("IN", "VB"))
    )
    return f"the {word.text}" if is_bare else None


@_each_word
def preposition(word: Word, before: Word | None, dice: Dice) -> str | None:
    known = word.tag in ("IN", "TO") and _PREPOSITIONS.get(word.text.lower())
    return dice.choice(known) if known else None


@_each_word
def noun_number(word: Word, before: Word | None, dice: Dice) -> str | None:
    """Only after a word that shows the number, since elsewhere either is right."""
    marker = before.text.lower() if before else ""
    if not word.text.islower():
        return None
    if word.tag == "NN" and marker in ("a", "an", "one", "each", "every", "another", "this", "much"):
        return plural(word.text)
    counted = before and before.tag == "CD" and marker != "one"
    shown = counted or marker in (
        "many",
        "several",
        "these",
        "those",
        "few",
        "various",
        "other",
        "both",
        "all",
        "some",
        "of",
    )
    return word.lemma if word.tag == "NNS" and shown else None


@_each_word
def agreement(word: Word, before: Word | None, dice: Dice) -> str | None:
    if word.lemma == "be":
        return _BE.get(word.text)
    return word.lemma if word.tag == "VBZ" else with_s(word.lemma) if word.tag == "VBP" else None


@_each_word
def verb_form(word: Word, before: Word | None, dice: Dice) -> str | None:
    if not word.text.islower():
        return None
    return with_ing(word.lemma) if word.tag == "VB" else word.lemma if word.tag in ("VBG", "VBN") else None


def capital(passage: Passage, dice: Dice) -> Iterator[Error]:
    for words in passage.words:
        for word in words:
            if (
                word.text.istitle()
                and (word is words[0] or word.tag == "NNP" or word.text == "I")
                and dice.hits()
            ):
                yield [Edit(word.start, word.end, word.text.lower())]


def comma(passage: Passage, dice: Dice) -> Iterator[Error]:
    for words in passage.words:
        for before, word in pairwise(words):
            if word.text == "," and passage.text[word.end : word.end + 1] == " " and dice.hits():
                yield [Edit(word.start, word.end, "")]
            elif word.text in ("that", "because", "if") and before.text.isalpha() and dice.hits(0.3):
                yield [Edit(before.end, before.end, ",")]


def word_order(passage: Passage, dice: Dice) -> Iterator[Error]:
    for words in passage.words:
        for first, second in pairwise(words[1:]):
            pair = passage.text[first.start : second.end]
            is_adverb = first.tag == "RB" and second.tag.startswith("VB") and first.text != "not"
            if is_adverb and re.fullmatch("[a-z]+ [a-z]+", pair) and dice.hits():
                yield [Edit(first.start, second.end, f"{second.text} {first.text}")]
