"""The `sentence`, `document` and `whole` views of a corrected document."""

from collections.abc import Iterator
from typing import NamedTuple

from pydantic import Field, NonNegativeInt

from redraft.corpora.documents import Document
from redraft.corpora.edits import apply_edits
from redraft.corpora.examples import Example
from redraft.corpora.filters import Filters
from redraft.corpora.joins import without_joins
from redraft.corpora.languages import LANGUAGES
from redraft.corpora.sentences import cut_sentences
from redraft.corpora.settings import Settings


class View(Settings):
    limit: dict[str, NonNegativeInt] = Field(default_factory=dict)  # the most rows, by split
    filter: Filters = Filters()


class DocumentView(View):
    context: int = Field(default=2, ge=0, le=64)


class Note(NamedTuple):
    """Something that a view did to a row, to be counted."""

    what: str


def whole_examples(document: Document) -> Iterator[Example]:
    for annotator, edits in document.annotations.items():
        yield Example(document, 0, annotator, document.text, apply_edits(document.text, edits), edits)


def document_examples(document: Document, language: str, context: int) -> Iterator[Example]:
    spans = LANGUAGES[language].sentences(document.text)
    sources = [document.text[start:end] for start, end in spans]
    for annotator, edits in document.annotations.items():
        for i, (source, target, own, *gaps) in enumerate(cut_sentences(document.text, edits, spans)):
            yield Example(
                document, i, annotator, source, target, own, sources[max(i - context, 0) : i], *gaps
            )


def sentence_examples(document: Document, language: str) -> Iterator[Example | Note]:
    spans = LANGUAGES[language].sentences(document.text)
    for annotator, edits in document.annotations.items():
        for i, (sentence, joined) in enumerate(without_joins(cut_sentences(document.text, edits, spans))):
            if joined:
                yield Note("joins left out")
            source, target, own, gap, _ = sentence
            yield Example(document, i, annotator, source, target, own, (), gap, gap)
