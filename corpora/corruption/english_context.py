"""English errors that only the sentence before reveals. A rate is the share of the sentences that could have one."""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

from redraft.corpora.corruption.english_tags import NOUNS, past, with_s
from redraft.corpora.corruption.passage import Dice, Error, Maker, Passage, Word
from redraft.corpora.edits import Edit

_FINITE = ("VBD", "VBZ", "VBP", "MD")
# With one of these, the sentence would show its tense by itself.
_TIME = re.compile(
    r"\d|\b(ago|yesterday|last|today|now|nowadays|currently|present|century|period|era|then|once|later|when)\b",
    re.IGNORECASE,
)
_BE_PAST = {"am": "was", "is": "was", "are": "were"}
_FAMILIES = {"he": {"he", "him", "his", "himself"}, "she": {"she", "her", "hers", "herself"}}
_OTHER_GENDER = {
    "he": "she",
    "him": "her",
    "his": "her",
    "himself": "herself",
    "she": "he",
    "hers": "his",
    "herself": "himself",
}
_OF_SEVERAL = {"their", "them", "themselves", "all", "both", "each", "together"}
_SINGULAR = {"are": "is", "were": "was"}
_SPLITS_BEFORE = ("because", "which", "although", "whereas", "while")

Change = Callable[[Passage, list[Word], list[Word]], Error]  # of a sentence, given the one before it


def _after_a_sound_sentence(change: Change) -> Maker:
    def make(passage: Passage, dice: Dice) -> Iterator[Error]:
        changed = False
        for before, words in pairwise(passage.words):
            error = change(passage, before, words) if words and not changed and dice.hits() else []
            if changed := bool(error):
                yield error

    return make


def _tense(words: list[Word]) -> str | None:
    tenses = {"VBZ" if word.tag == "VBP" else word.tag for word in words if word.tag in _FINITE}
    return tenses.pop() if len(tenses) == 1 else None


@_after_a_sound_sentence
def tense(passage: Passage, before: list[Word], words: list[Word]) -> Error:
    """Every finite verb is shifted, so that the sentence agrees with itself."""
    own = _tense(words)
    if (
        own not in ("VBD", "VBZ")
        or own != _tense(before)
        or _TIME.search(passage.text, words[0].start, words[-1].end)
    ):
        return []
    edits = []
    for i, verb in enumerate(words):
        if verb.tag in _FINITE:
            new = _present(verb, words[:i]) if own == "VBD" else _BE_PAST.get(verb.text) or past(verb.lemma)
            if not new or not (verb.text.isalpha() and verb.text.islower()):
                return []
            edits.append(Edit(verb.start, verb.end, new))
    return edits


def _present(verb: Word, before: list[Word]) -> str | None:
    """None where the subject's number is in doubt."""
    subject = next((word for word in reversed(before) if word.tag != "RB"), None)
    name = subject.text.lower() if subject else ""
    if verb.lemma == "be":
        return "are" if verb.text == "were" else "am" if name == "i" else "is"
    is_simple = subject and subject.tag in NOUNS and not any(word.tag in ("IN", "CC", ",") for word in before)
    if subject is None or not (subject.tag == "PRP" or is_simple):
        return None
    return with_s(verb.lemma) if name in ("he", "she", "it") or subject.tag in ("NN", "NNP") else verb.lemma


@_after_a_sound_sentence
def pronoun(passage: Passage, before: list[Word], words: list[Word]) -> Error:
    """A pronoun that comes before any noun of its own sentence must look back."""
    first = next((word for word in words if word.tag in (*NOUNS, "PRP", "PRP$")), None)
    name, earlier, own = first.text.lower() if first else "", _lowered(before), _lowered(words)
    if name == "they" and first is words[0] and any(word.tag == "NNS" for word in before):
        return _they_to_it(words) if not own & _OF_SEVERAL else []
    for family, other in (_FAMILIES["he"], _FAMILIES["she"]), (_FAMILIES["she"], _FAMILIES["he"]):
        if name in family and earlier & family and not (earlier | own) & other:
            return [_other_gender(word) for word in words if word.text.lower() in family]
    return []


def _lowered(words: list[Word]) -> set[str]:
    return {word.text.lower() for word in words}


def _other_gender(word: Word) -> Edit:
    new = _OTHER_GENDER.get(word.text.lower()) or ("his" if word.tag == "PRP$" else "him")
    return Edit(word.start, word.end, new.title() if word.text.istitle() else new)


def _they_to_it(words: list[Word]) -> Error:
    verbs = [word for word in words if word.tag in _FINITE]
    if (
        len(verbs) != 1
        or not verbs[0].text.isalpha()
        or sum(word.text.lower() == "they" for word in words) > 1
    ):
        return []
    [verb] = verbs
    if verb.lemma == "be" and any(word.tag == "NNS" for word in words):  # `It is students` needs no context
        return []
    new = _SINGULAR.get(verb.text) or (with_s(verb.lemma) if verb.tag == "VBP" else verb.text)
    return [
        Edit(words[0].start, words[0].end, "It"),
        *([Edit(verb.start, verb.end, new)] if new != verb.text else []),
    ]


def split(passage: Passage, dice: Dice) -> Iterator[Error]:
    """A clause is cut off as a sentence of its own. Its correction is a join."""
    for words in passage.words:
        for i, word in enumerate(words[4:-3], 4):
            last = words[i - 2] if words[i - 1].text == "," else words[i - 1]
            can_end = (
                last.text.isalnum()
                and last.tag not in ("IN", "TO", "CC", "RB", "DT")
                and (word.text != "which" or last is not words[i - 1])
            )
            if (
                word.text in _SPLITS_BEFORE
                and can_end
                and any(x.tag in _FINITE for x in words[:i])
                and dice.hits()
            ):
                yield [Edit(last.end, word.end, f". {word.text.title()}")]
                break


def run_on(passage: Passage, dice: Dice) -> Iterator[Error]:
    for before, words in pairwise(passage.words):
        if (
            len(before) > 3
            and len(words) > 3
            and passage.text[before[-1].start : words[0].start] == ". "
            and dice.hits()
        ):
            word = words[0]
            if word.text.isalpha():
                keeps_capital = word.tag in ("NNP", "NNPS") or word.text == "I" or not word.text.istitle()
                link = dice.choice([", ", ", ", " "])
                yield [
                    Edit(
                        before[-1].start, word.end, link + (word.text if keeps_capital else word.text.lower())
                    )
                ]
