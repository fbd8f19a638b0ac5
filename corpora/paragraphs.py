"""Paragraphs of clean text, and their `ci` and `unpaired` views (section 5.1 of the revision paper)."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from redraft.corpora.documents import BadRecord, Document, Reject, Skip, check_length
from redraft.corpora.edits import apply_edits, inverse
from redraft.corpora.examples import Example
from redraft.corpora.languages import LANGUAGES, japanese
from redraft.corpora.languages.lexicon import Lexicon
from redraft.corpora.sampling import is_drawn
from redraft.corpora.settings import PathText
from redraft.corpora.views import View

NO_CONNECTIVE = Skip("no connective")


class ConjunctionView(View):
    lexicon: PathText | None = None  # in place of the bundled one
    delete: Literal["openers", "unidic"] = "openers"
    first_sentence: bool = False  # also delete the connective that opens the paragraph
    keep_unchanged: float = Field(default=0, ge=0, le=1)  # the share of paragraphs with no connective to keep


def split_paragraphs(article: Document) -> Iterator[Document | Reject]:
    """Each line that has text, exactly as it stands."""
    origin, name, text, annotations, _, article_id, *_ = article
    for position, line in enumerate(line for line in text.split("\n") if line and not line.isspace()):
        try:
            yield Document(origin, name, check_length(line), annotations, (), article_id, position)
        except BadRecord as error:
            yield Reject(origin, error.reason, f"paragraph {position}: {error.detail}", line)


def unpaired_example(paragraph: Document) -> Example:
    return Example(paragraph, paragraph.position, 0, paragraph.text, paragraph.text)


def conjunction_example(
    paragraph: Document, language: str, view: ConjunctionView, lexicon: Lexicon, seed: int
) -> Example | Skip:
    """The paragraph without its connectives as the source, and as it was written as the target."""
    text = paragraph.text
    rules = LANGUAGES[language]
    if view.delete == "unidic":
        found = list(japanese.unidic_conjunctions(text, lexicon))
    else:
        found = list(rules.connectives(text, lexicon))
        if found and not view.first_sentence and not text[: found[0].start].strip():
            del found[0]
    if found:
        deletions = [rules.deletion(text, connective) for connective in found]
        source = apply_edits(text, deletions)
        return Example(paragraph, paragraph.position, 0, source, text, inverse(text, deletions))
    if view.keep_unchanged and is_drawn(
        seed, f"unchanged {paragraph.id}:{paragraph.position}", view.keep_unchanged
    ):
        return unpaired_example(paragraph)
    return NO_CONNECTIVE
