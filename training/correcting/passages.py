"""Cutting text into what a model was trained to read: sentences, or paragraphs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from redraft.corpora.languages import LANGUAGES
from redraft.corpora.languages.stops import Span, lines
from redraft.corpora.lines import BOM
from redraft.training.correcting.layout import plain, unwrap
from redraft.training.data.framing import Example, Framing


class Passage(NamedTuple):
    start: int
    end: int
    tokens: list[int]


class Cutter:
    def __init__(self, framing: Framing, language: str, by_sentence: bool, prefix: list[int]) -> None:
        self._framing, self._prefix = framing, prefix
        self._sentences, self._by_sentence = LANGUAGES[language].sentences, by_sentence
        self._is_spaced = language != "ja"
        self._room = framing.settings.max_length - max(framing.margin, len(prefix))

    def cut(self, text: str) -> list[Passage]:
        """Only a single sentence can come out too long for the model."""
        text = " " + text[1:] if text.startswith(BOM) else text
        flowing = unwrap(text) if self._is_spaced else text
        passages = self._encode(text, self._sentences(flowing) if self._by_sentence else lines(flowing))
        if self._by_sentence:
            return passages
        return [piece for passage in passages for piece in self._split(text, flowing, passage)]

    def example(self, tokens: list[int], before: Sequence[list[int]]) -> Example | None:
        """The model's input, with as many of the sentences `before` as it reads and has room for; None if too long."""
        if len(tokens) > self._room:
            return None
        settings = self._framing.settings
        context = list(before[max(len(before) - settings.sentences_read, 0) :])
        room = (
            settings.max_length - self._framing.margin + (-len(tokens) if settings.context == "concat" else 1)
        )
        while sum(len(sentence) + 1 for sentence in context) > room:
            del context[0]
        return Example(tokens, [], self._prefix, context)

    def _encode(self, text: str, spans: list[Span]) -> list[Passage]:
        encoded = self._framing.vocabulary.encode([plain(text[start:end]) for start, end in spans])
        return [Passage(*span, tokens) for span, tokens in zip(spans, encoded, strict=True)]

    def _split(self, text: str, flowing: str, paragraph: Passage) -> Iterator[Passage]:
        """A long paragraph as runs of sentences, which leave room for what the model adds."""
        room = self._room * 4 // 5
        if len(paragraph.tokens) <= room:
            yield paragraph
            return
        offset = paragraph.start
        inside = [
            (offset + start, offset + end) for start, end in self._sentences(flowing[offset : paragraph.end])
        ]
        runs: list[Span] = []
        size = room
        for start, end, tokens in self._encode(text, inside):
            size += len(tokens) + 1
            if size > room:
                runs.append((start, end))
                size = len(tokens)
            else:
                runs[-1] = (runs[-1][0], end)
        yield from self._encode(text, runs)
