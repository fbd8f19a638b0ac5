"""Joins: edits that remove a sentence's final stop so that the next sentence continues it."""

import re
from collections.abc import Sequence

from rapidfuzz.fuzz import ratio

from redraft.corpora.edits import Edit, apply_edits, in_order
from redraft.corpora.languages.stops import final_stop
from redraft.corpora.sentences import Sentence

LINKING_MARKS = " ,;:-–—、，"
_LINKING_WORD = re.compile(
    "(?:and|but|or|so|yet|because|as|since|although|though|while|whereas|if|when|where|that|which|who|whose),?"
)
_RESPELLED = 70  # the similarity, in percent, from which a new word is the old one spelled right


def is_join(first: Sentence, second: Sentence) -> bool:
    if not first.target or not second.target or "\n" in second.target_gap:
        return False
    ended = "\n" in second.source_gap or final_stop(first.source) is not None
    return ended and final_stop(first.target) is None


def without_joins(sentences: Sequence[Sentence]) -> list[tuple[Sentence, bool]]:
    """Each sentence corrected as if it stood alone, and whether it had been joined to the one before."""
    alone: list[tuple[Sentence, bool]] = []
    for i, sentence in enumerate(sentences):
        joined = i > 0 and is_join(sentences[i - 1], sentence)
        if joined:
            alone[-1] = (_restore_end(alone[-1][0]), alone[-1][1])
        alone.append((_restore_start(sentence) if joined else sentence, joined))
    return alone


def _restore_end(sentence: Sentence) -> Sentence:
    source = sentence.source
    stop, stop_end = final_stop(source) or (len(source), len(source))
    edits = []
    for edit in sentence.edits:
        if edit.text is None or edit.end < stop or (edit.end == stop and edit.start < stop):
            edits.append(edit)
        elif edit.start < stop:  # it corrects the last word too
            edits.append(edit._replace(end=stop, text=edit.text.rstrip(LINKING_MARKS)))
        elif edit.start == edit.end == stop < stop_end and edit.text.strip(LINKING_MARKS):
            edits.append(edit._replace(text=edit.text.rstrip(LINKING_MARKS)))
    return _with_edits(sentence, edits)


def _restore_start(sentence: Sentence) -> Sentence:
    """Undo what links the sentence to the one before: a small letter, and added or deleted first words."""
    opening: list[Edit] = []
    edits: list[Edit] = []
    for edit in sentence.edits:
        touches = edit.text is not None and edit.start == (opening[-1].end if opening else 0)
        (opening if touches else edits).append(edit)
    span = sentence.source[: opening[-1].end] if opening else ""
    if span and (text := _without_link(span, apply_edits(span, opening).lstrip(LINKING_MARKS))):
        text = text[0].upper() + text[1:] if span[0].isupper() else text
        edits.append(Edit(0, len(span), text, opening[-1].type))
    return _with_edits(sentence, edits)


def _without_link(span: str, text: str) -> str:
    """What is left of a correction without its linking words; nothing if they took the place of `span`."""
    words = text.split(" ")
    for i, word in enumerate(words):
        if ratio(word.lower(), span.split(" ")[0].lower()) >= _RESPELLED:
            return " ".join(words[i:])
        if not _LINKING_WORD.fullmatch(word):
            return "" if i else text
    return ""


def _with_edits(sentence: Sentence, edits: list[Edit]) -> Sentence:
    real = in_order(edit for edit in edits if edit.text != sentence.source[edit.start : edit.end])
    return sentence._replace(target=apply_edits(sentence.source, real), edits=real)
