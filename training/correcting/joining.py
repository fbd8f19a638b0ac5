"""Settling sentence boundaries. A model that sees no later sentence cannot know of a join, so the second decides."""

import re
from collections.abc import Container, Sequence

from redraft.corpora.joins import LINKING_MARKS
from redraft.corpora.languages.stops import CLOSERS, final_stop

_FIRST_WORD = re.compile(r"[^\W\d_]+")
_LAYOUT = re.compile("[^ \u3000]")  # in a gap: a line break or a tab
_ABBREVIATION = re.compile(r"\b(?:(?:[A-Za-z]\.){2}|etc\.)\Z")
_COMMAS = (",", ";", "、", "，")


def settle(
    sources: Sequence[str], outputs: Sequence[str], gaps: Sequence[str], fixed: Container[int] = ()
) -> tuple[list[str], list[str]]:
    """The outputs, and the whitespace before each, so that no stop goes without a join, nor stays at one.

    The outputs whose numbers are `fixed` keep their stops.
    """
    texts, spaces = list(outputs), list(gaps)
    joined = [False] * (len(texts) + 1)
    for i, (source, text) in enumerate(zip(sources, outputs, strict=True)):
        same_line = i > 0 and i - 1 not in fixed and not _LAYOUT.search(gaps[i])
        stop_dropped = same_line and final_stop(texts[i - 1]) is None
        if not _continues(source, text, stop_dropped):
            continue
        if same_line:
            joined[i] = True
            texts[i - 1] = _without_stop(texts[i - 1], before_comma=text.startswith(_COMMAS))
            spaces[i] = "" if text.startswith(_COMMAS) else " "
        elif i == 0 or final_stop(texts[i - 1]) or final_stop(sources[i - 1]):  # there is nothing to continue
            text = text.lstrip(LINKING_MARKS) or source
            texts[i] = text[0].upper() + text[1:]
    for i, source in enumerate(sources):
        if not joined[i + 1] and (stop := final_stop(source)) and final_stop(texts[i]) is None:
            body = texts[i].rstrip(CLOSERS) if stop[1] < len(source) else texts[i]
            texts[i] = body.rstrip(LINKING_MARKS) + source[stop[0] : stop[1]] + texts[i][len(body) :]
    return texts, spaces


def _continues(source: str, output: str, stop_dropped: bool) -> bool:
    """A small first letter that the writer left, and the model only kept, is no decision to join."""
    if output.startswith(_COMMAS):
        return not source.startswith(_COMMAS)
    word = _FIRST_WORD.match(output)
    return (
        word is not None
        and word[0][0].islower()
        and word[0].islower()
        and (stop_dropped or not source[0].islower())
    )


def _without_stop(text: str, before_comma: bool) -> str:
    """A stop inside closing quotes belongs to the quotation, and that of `U.S.` to the word."""
    stop = final_stop(text)
    text = text[: stop[0]] if stop and stop[1] == len(text) and not _ABBREVIATION.search(text[-8:]) else text
    return text.rstrip(LINKING_MARKS) if before_comma else text
