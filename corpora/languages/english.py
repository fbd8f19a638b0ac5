"""English sentences and connectives."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import pairwise
from typing import Any

from redraft.corpora.edits import Edit
from redraft.corpora.errors import RedraftError
from redraft.corpora.languages.lexicon import Connective, Lexicon
from redraft.corpora.languages.stops import CLOSERS, STOPS, Span, lines, spans_between

MODEL = "en_core_web_sm"

# A run of stops with what closes on it, and the next character. Learners write `end .Next` and `end.Next`.
_BOUNDARY = re.compile(
    rf"""(?P<stop>[{STOPS}]+(?:[ ]+[{STOPS}]+)*)
         (?P<closers>(?:[{re.escape(CLOSERS)}](?!\w)|[ ][”)"](?!\S))*)
         (?P<gap>\s*)(?=(?P<next>\S))""",
    re.VERBOSE,
)
_WORD = re.compile(r"\w+")
_INITIALS = re.compile(r"(?:[A-Za-z]\.)+")
_ADDRESS = re.compile(r"www\.|://|@|\.(?:com|org|net|edu|gov|co|html?|jpg|pdf)\b", re.IGNORECASE)
_ABBREVIATIONS = re.compile(r"\W*(?:etc|ect|mrs?|ms|dr|st|vol|fig|approx|cf|pp|al)\.", re.IGNORECASE)
# After an abbreviation a capital may begin a name, but these words begin sentences.
_OPENERS = re.compile(
    "A|After|Also|Although|And|As|At|Because|But|Finally|For|He|However|I|If|In|It|My|On|She|So|That|The|"
    "Then|There|Therefore|These|They|This|We|What|When|You|Your"
)
_AFTER_CONNECTIVE = re.compile(r" *(,?)[^\S\n]*")
_FIRST_WORD = re.compile(r"[\"'“‘(\[]*(\w+)")
_LONG_RUN = re.compile(r"\S{256}")
_REACH = 64  # characters of a word that are looked at


@cache
def _tokenizer() -> Any:
    import spacy  # takes seconds, and Japanese needs none of it

    return spacy.blank("en").tokenizer


def require_model(purpose: str) -> None:
    if find_spec(MODEL) is None:
        raise RedraftError(
            f"{purpose} needs spaCy's English model. Get it with: python -m spacy download {MODEL}"
        )


def load_model(purpose: str, without: Sequence[str] = ()) -> Any:
    import spacy
    from thinc.api import use_ops

    require_model(purpose)
    # NumPy's matrix products are several times as fast as those of spaCy's bundled BLIS on recent CPUs.
    with use_ops("numpy", use_blis=False):
        return spacy.load(MODEL, exclude=["ner", "senter", *without])


def token_spans(text: str) -> list[Span]:
    """spaCy takes quadratic time in a run without spaces, so one longer than any word is cut first."""
    cuts = [0, *(run.end() for run in _LONG_RUN.finditer(text)), len(text)]
    pieces = ((start, _tokenizer()(text[start:end])) for start, end in pairwise(cuts))
    return [(at + t.idx, at + t.idx + len(t)) for at, tokens in pieces for t in tokens if not t.is_space]


@lru_cache(maxsize=1 << 16)
def _is_abbreviation(word: str) -> bool:
    """Whether the stop at the end of `word` belongs to it, as in `Mr.`, `e.g.` or `J.`."""
    last = _tokenizer()(word)[-1].text
    known = last != "." or _ABBREVIATIONS.fullmatch(word) is not None
    return known and last not in ("I.", "Miss.", "Mass.", "Ill.", "Wash.")


def sentences(text: str) -> list[Span]:
    """Sentence spans. Only the words at a stop go through spaCy's tokenizer, as the others decide nothing."""
    spans = []
    for start, end in lines(text):
        starts = [start]
        for boundary in _BOUNDARY.finditer(text, start, end):
            if _ends_sentence(text, starts[-1], boundary):
                starts.append(boundary.end())
        spans += spans_between(text, starts, end)
    return spans


def _ends_sentence(text: str, start: int, boundary: re.Match[str]) -> bool:
    stop, closers, gap, following = boundary.groups()
    at = boundary.start()
    if following in ",;:)]" or not any(map(str.isalpha, text[max(start, at - _REACH) : at])):
        return False  # `1.` of a list, or a stop that opens the line
    if not _WORD.search(text, boundary.end(), min(boundary.end() + _REACH, boundary.endpos)):
        return False  # stray marks at the end of the line
    if following.islower() and (closers or len(stop) > 1 or stop == "…"):
        return False  # `"Why?" he asked`, `well... maybe`
    if stop != ".":
        return bool(gap) or following.isalpha()
    word = text[max(start, at - _REACH) : at + 1].split()[-1]
    next_word = match[0] if (match := _WORD.match(text, boundary.end())) else ""
    if not gap and word != ".":
        if not following.isalpha() or _ADDRESS.search(word + next_word):
            return False
        if following.islower():  # `house.then`, but not `p.m` or `file.txt`
            return len(word) > 3 and word[:-1].isalpha() and not _is_abbreviation(word) and next_word != "s"
        if _INITIALS.fullmatch(word) or text[boundary.end() + 1 : boundary.end() + 2] == ".":
            return False  # `U.S.A`, `Ph.D.`
    return (
        word == "."
        or not _is_abbreviation(word)
        or bool(_OPENERS.fullmatch(next_word) and word.lower() != "e.g.")
    )


def connectives(text: str, lexicon: Lexicon) -> Iterator[Connective]:
    """The connectives that open a sentence, confirmed by their punctuation."""
    if not lexicon.pattern.search(text):
        return
    for start, end in sentences(text):
        if not (hit := lexicon.pattern.match(text, start, end)):
            continue
        after = _AFTER_CONNECTIVE.match(text, hit.end(), end)
        entry = lexicon.entries[hit[0]]
        confirmed = after and after[0] and (after[1] or entry.comma == "optional")
        if after and confirmed and _FIRST_WORD.match(text, after.end(), end):
            yield Connective(start, after.end(), hit[0], entry.meaning)


def deletion(text: str, connective: Connective) -> Edit:
    """Delete a connective, and give the next word the capital that would otherwise give the place away."""
    word = _FIRST_WORD.match(text, connective.end)
    if word is None or not word[1].islower():  # a name, a number, or `iPhone`
        return Edit(connective.start, connective.end, "", connective.meaning)
    opening = text[word.start() : word.start(1)] + word[1][0].upper() + word[1][1:]
    return Edit(connective.start, word.end(), opening, connective.meaning)
