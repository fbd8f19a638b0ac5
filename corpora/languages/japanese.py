"""Japanese sentences and connectives."""

import re
import shlex
import threading
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import Any, NamedTuple

from redraft.corpora.edits import Edit
from redraft.corpora.languages.lexicon import Connective, Lexicon
from redraft.corpora.languages.stops import Span, lines, spans_between

_PAIRS = dict(zip("「『（(【〔〈《", "」』））】〕〉》", strict=True))
_STOP = "。！？．"
_BRACKET = re.compile("[「『（(【〔〈《」』）)】〕〉》]")
# `．` is a stop in technical writing, and also a decimal point.
_BOUNDARY = re.compile(r"[。！？．](?<![0-9０-９A-Za-zＡ-Ｚａ-ｚ]．)[。！？]*[」』）)]*\s*")
# What goes on with a sentence after `「…。」` or `！`, as in `「雨だ。」と言った`.
_CONTINUATION = re.compile(
    r"[、，。はをがのにへも]|と(?!ころ|はいえ|くに|りわけ)|で|や(?!がて)|など|から|って"
)
_COMMA = re.compile(r"([、，,､]?)[^\S\n]*")
_WINDOW = 6  # characters after a form that the tagger sees
_MAX_TAGGED = 4096  # MeCab gives up on very long input
# These attach to the word before them, which then is no connective: そのため|の, また|も, 一方|的.
_BOUND = ("助詞", "助動詞", "接尾辞")
# Before these, さらに means `more`, ただ `only` and こうして `in this manner`.
_PREDICATES = ("動詞", "形容詞", "形状詞")
_SURU = re.compile("する|され|させ|し[たて]")
_DEGREE = re.compile("多く|大きな|小さな|一層|いっそう|一歩|長期|奥|単に|ひと[りつ]|一[人つ]")


class Word(NamedTuple):
    start: int
    end: int
    feature: str  # UniDic's fields, between commas

    @property
    def part_of_speech(self) -> str:
        return self.feature.partition(",")[0]


def sentences(text: str) -> list[Span]:
    """Sentence spans. A stop inside brackets or quotes ends no sentence, unless they close with it."""
    spans = []
    for start, end in lines(text):
        spans += spans_between(text, _sentence_starts(text, start, end), end)
    return spans


def _sentence_starts(text: str, start: int, end: int) -> list[int]:
    starts = [start]
    enclosed = _enclosed(text, start, end)
    for boundary in _BOUNDARY.finditer(text, start, end):
        at = boundary.end()
        while enclosed and enclosed[-1][1] <= boundary.start():
            enclosed.pop()
        if at == end or (enclosed and enclosed[-1][0] < at < enclosed[-1][1]):
            continue
        if boundary[0].rstrip()[-1] not in "。．":
            # A bracket that opened inside the sentence is an aside, and the sentence goes on after it.
            aside = enclosed and starts[-1] < enclosed[-1][0] < at and text[enclosed[-1][0]] in "（("
            if aside or _CONTINUATION.match(text, at):
                continue
        starts.append(at)
    return starts


def _enclosed(text: str, start: int, end: int) -> list[Span]:
    """The outermost matched brackets, last first. A bracket without its partner encloses nothing."""
    spans: list[Span] = []
    waiting: list[tuple[str, int]] = []
    for bracket in _BRACKET.finditer(text, start, end):
        mark = bracket[0]
        if mark in _PAIRS:
            waiting.append((_PAIRS[mark], bracket.start()))
        elif waiting and waiting[-1][0] == mark.replace(")", "）"):
            opened = waiting.pop()[1]
            while spans and spans[-1][0] > opened:
                spans.pop()
            spans.append((opened, bracket.end()))
    return spans[::-1]


@cache
def _tagger(thread: int) -> Any:
    """A tagger overwrites its nodes on the next parse, so each thread has its own."""
    import fugashi
    import unidic_lite

    # Naming the dictionary keeps an installed full UniDic from changing the rows.
    folder = shlex.quote(unidic_lite.DICDIR)
    return fugashi.GenericTagger(f"-r {folder}/mecabrc -d {folder}")


def tag(text: str) -> Iterator[Word]:
    at = 0
    for node in _tagger(threading.get_ident())(text.replace("\0", " ")):  # NUL would end MeCab's C string
        start = at + len(node.white_space)
        at = start + len(node.surface)
        yield Word(start, at, node.feature_raw)


@lru_cache(maxsize=1 << 14)
def _is_confirmed(form: str, following: str, can_modify: bool) -> bool:
    """Whether the tagger ends a word with `form`, and sees it stand apart from the words `following`."""
    words = tag(form + following)
    last = next((word for word in words if word.end >= len(form)), None)
    after = next(words, None)
    if last is None or after is None or last.end != len(form):
        return False  # また|たく間に
    if after.part_of_speech in _BOUND:
        return False
    if not can_modify:
        return True
    verbal_noun = _SURU.match(form + following, after.end)
    return not (after.part_of_speech in _PREDICATES or verbal_noun or _DEGREE.match(following))


@lru_cache(maxsize=8)
def _candidates(forms: str) -> re.Pattern[str]:
    return re.compile(rf"[{_STOP}\n][」』）)\s]*(?:{forms})")


def connectives(text: str, lexicon: Lexicon) -> Iterator[Connective]:
    """The connectives that open a sentence. The lexicon proposes, and the tagger sees only its hits."""
    forms = lexicon.pattern
    if not _candidates(forms.pattern).search(text) and not forms.match(text.lstrip()):
        return
    for line_start, end in lines(text):
        for start in _sentence_starts(text, line_start, end):
            hit = forms.match(text, start, end)
            # The longest form may be a false one that hides a true one: また|は in またはじめて.
            while hit and not (found := _connective(text, hit, end, lexicon)):
                hit = forms.match(text, start, hit.end() - 1)
            if hit and found:
                yield found


def _connective(text: str, hit: re.Match[str], end: int, lexicon: Lexicon) -> Connective | None:
    entry = lexicon.entries[hit[0]]
    after = _COMMA.match(text, hit.end(), end)
    if after is None or after.end() == end or text[after.end()] in _STOP + "・…、，)）」":
        return None
    if entry.comma == "required" and not after[1]:
        return None
    following = "、" if after[1] else text[hit.end() : hit.end() + _WINDOW]
    if not _is_confirmed(hit[0], following, entry.comma == "before-predicate"):
        return None
    return Connective(hit.start(), after.end(), hit[0], entry.meaning)


def unidic_conjunctions(text: str, lexicon: Lexicon) -> Iterator[Connective]:
    """Every word that UniDic tags 接続詞, wherever it stands: the revision paper's literal wording."""
    for sentence_start, sentence_end in sentences(text):
        for start in range(sentence_start, sentence_end, _MAX_TAGGED):
            for word in list(tag(text[start : min(start + _MAX_TAGGED, sentence_end)])):
                if word.part_of_speech == "接続詞":
                    form, end = text[start + word.start : start + word.end], start + word.end
                    meaning = lexicon.entries[form].meaning if form in lexicon.entries else "other"
                    yield Connective(
                        start + word.start, end + text.startswith(("、", "，"), end), form, meaning
                    )


def deletion(text: str, connective: Connective) -> Edit:
    return Edit(connective.start, connective.end, "", connective.meaning)
