"""The `sentence`, `document` and `whole` views of a corrected document."""

from collections.abc import Iterator
from typing import NamedTuple

from pydantic import Field, NonNegativeInt

from redraft.corpora.documents import Document, Skip
from redraft.corpora.edits import apply_edits
from redraft.corpora.examples import Example
from redraft.corpora.filters import Filters
from redraft.corpora.joins import without_joins
from redraft.corpora.languages import LANGUAGES
from redraft.corpora.sentences import Sentence, cut_sentences
from redraft.corpora.settings import Settings


class View(Settings):
    limit: dict[str, NonNegativeInt] = Field(default_factory=dict)  # the most rows, by split
    filter: Filters = Filters()


class DocumentView(View):
    context: int = Field(default=2, ge=0, le=64)


class Note(NamedTuple):
    """Something that a view did to a row, to be counted."""

    what: str


PARTLY_SEEN = Skip("the reference lacks a sentence of the document")


def whole_examples(document: Document) -> Iterator[Example | Skip]:
    for annotator, edits in document.annotations.items():
        yield Example(document, 0, annotator, document.text, apply_edits(document.text, edits), edits)
    yield from (PARTLY_SEEN for _ in _partial(document))


def document_examples(document: Document, language: str, context: int) -> Iterator[Example | Skip]:
    for annotator, sentences in _sentences(document, language):
        sources = [sentence.source for sentence in sentences]
        for i, (source, target, own, *gaps) in enumerate(sentences):
            yield Example(
                document, i, annotator, source, target, own, sources[max(i - context, 0) : i], *gaps
            )
    yield from (PARTLY_SEEN for annotator in _partial(document) for _ in _given(document, annotator))


def sentence_examples(document: Document, language: str) -> Iterator[Example | Note]:
    for annotator, sentences in _sentences(document, language):
        for i, (sentence, joined) in enumerate(without_joins(sentences)):
            if joined:
                yield Note("joins left out")
            source, target, own, gap, _ = sentence
            yield Example(document, i, annotator, source, target, own, (), gap, gap)
    for annotator in _partial(document):
        for i, (source, target, own, *gaps) in _given(document, annotator).items():
            yield Example(document, i, annotator, source, target, own, (), *gaps)


def _sentences(document: Document, language: str) -> Iterator[tuple[int, list[Sentence]]]:
    """Of each annotator who saw the whole document."""
    if document.rows:
        return ((annotator, list(_given(document, annotator).values())) for annotator in document.annotations)
    spans = LANGUAGES[language].sentences(document.text)
    return ((x, cut_sentences(document.text, edits, spans)) for x, edits in document.annotations.items())


def _given(document: Document, annotator: int) -> dict[int, Sentence]:
    """The rows that an annotator saw, by position."""
    return {
        i: Sentence(row.text, apply_edits(row.text, edits), edits, gap := "\n" if i else "", gap)
        for i, row in enumerate(document.rows)
        if (edits := row.annotations.get(annotator)) is not None
    }


def _partial(document: Document) -> list[int]:
    return sorted(
        {annotator for row in document.rows for annotator in row.annotations} - set(document.annotations)
    )
