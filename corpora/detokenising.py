"""Turning tokenised text back into text as it is written, as replacements at offsets."""

import re

from redraft.corpora.alignment import UNSPACED
from redraft.corpora.edits import Edit

_TOKEN = re.compile(r"( *)(\S+)|\n")
_CLOSES = re.compile(r"[.,;:!?%)\]}…”’]+|n['’]t|['’](?:s|m|d|ll|re|ve)", re.IGNORECASE)
_OPENS = frozenset("([{$£€“‘")
_UNSPACED = re.compile(f"[{UNSPACED}\u3001-\u303f\uff01-\uff65]")
_TREEBANK = {"``": "“", "''": "”", "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_MARK = re.compile(r"[,.!?](?!\S)|[。、]")


def detokenisations(text: str) -> list[Edit]:
    """A hyphen or slash between spaces stays so, since it may have been a dash."""
    edits = []
    previous, was_opening, open_quotes = "", False, set[str]()
    for match in _TOKEN.finditer(text):
        if not (token := match[2]):
            previous, was_opening, open_quotes = "", False, set()
            continue
        mark = _TREEBANK.get(token, token)
        opens, closes = mark in _OPENS, bool(_CLOSES.fullmatch(mark))
        if token == "'" and token not in open_quotes and previous.endswith("s"):
            closes = True  # the parents' house
        elif token in ('"', "'"):
            open_quotes ^= {token}
            opens, closes = token in open_quotes, token not in open_quotes
        if match[1] and previous and (was_opening or closes or _UNSPACED.search(previous[-1] + token[0])):
            edits.append(Edit(*match.span(1), ""))
        if token in _TREEBANK:
            edits.append(Edit(*match.span(2), '"' if mark in "“”" else mark))
        previous, was_opening = token, opens
    return edits


def count_marks(text: str) -> tuple[int, int]:
    """How many commas and stops stand apart, and how many end a word. In tokenised text nearly all stand apart."""
    marks = [match.start() for match in _MARK.finditer(text)]
    apart = sum(text[at - 1] == " " for at in marks)
    return apart, len(marks) - apart
