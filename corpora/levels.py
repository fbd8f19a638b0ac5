"""A table's rows by sentence or by document, whichever view they were written in."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from redraft.corpora.corpus import Corpus
from redraft.corpora.documents import Document, Level, Origin
from redraft.corpora.edits import Edit, edits_of, in_order, trim_whitespace
from redraft.corpora.errors import RedraftError
from redraft.corpora.examples import Example, row_id
from redraft.corpora.filters import BEYOND_LIMIT, FILTERED
from redraft.corpora.joins import is_join
from redraft.corpora.sentences import Sentence
from redraft.corpora.views import sentence_examples

Row = dict[str, Any]
Segment = list[Row]  # one source, with a row for each annotator


def own_level(view: str) -> Level:
    return "sentence" if view in ("sentence", "document") else "document"


def read_documents(corpus: Corpus, table: str, split: str, level: Level) -> Iterator[list[Segment]]:
    """Each document's segments, in order. A paragraph of `ci` or `unpaired` is a document of its own."""
    own = own_level(corpus.table(table).view)
    if (own, level) == ("sentence", "document"):
        _require_all_sentences(corpus, table, split)
    key = itemgetter("doc_id") if own == "sentence" else itemgetter("doc_id", "position")
    for _, group in groupby(corpus.rows(table, split), key):
        rows = list(group)
        if level == "sentence" and own == "document":
            yield cut_segment(rows)
        elif level != own:
            yield [_join_all(rows)]
        else:
            yield _by_position(rows)


def _require_all_sentences(corpus: Corpus, table: str, split: str) -> None:
    """A limit keeps the documents of the `document` view whole."""
    gaps = (*FILTERED, BEYOND_LIMIT) if corpus.table(table).view == "sentence" else FILTERED
    if found := [skip.reason for skip in gaps if skip.reason in corpus.split(table, split).counts.skipped]:
        raise RedraftError(
            f"{table}, {split}: sentences were skipped ({found[0]}), so its documents are not whole. "
            "Take it by sentence, or use the `whole` view."
        )


def cut_segment(document: Segment) -> list[Segment]:
    """A whole text as the sentences of the `sentence` view."""
    return _by_position([sentence for row in document for sentence in _cut(row)])


def _by_position(rows: list[Row]) -> list[Segment]:
    ordered = sorted(rows, key=itemgetter("position", "annotator"))
    return [list(segment) for _, segment in groupby(ordered, itemgetter("position"))]


def _cut(row: Row) -> Iterator[Row]:
    document = Document(Origin("", 0), None, row["source"], {row["annotator"]: edits_of(row)})
    name = f"{row['doc_id']}:{row['position']}"
    for example in sentence_examples(document, row["language"]):
        if isinstance(example, Example):
            sentence = Sentence(
                example.source, example.target, list(example.edits), example.source_gap, example.target_gap
            )
            yield _derive(row, name, example.position, sentence)


def _join_all(rows: list[Row]) -> Segment:
    """An annotator who lacks one of the sentences is absent."""
    count = len({row["position"] for row in rows})
    annotators = [list(own) for _, own in groupby(rows, itemgetter("annotator"))]
    if not (whole := [_join(own) for own in annotators if len(own) == count]):
        raise RedraftError(
            f"{rows[0]['doc_id']}: no annotator has all its sentences, so it can be given only by sentence."
        )
    return whole


def _join(rows: list[Row]) -> Row:
    """Sentences as one text. The two halves of a join become one edit again."""
    source, target = "", ""
    edits: list[Edit] = []
    last = None
    for row in rows:
        sentence = Sentence(row["source"], row["target"], edits_of(row), row["source_gap"], row["target_gap"])
        gap, offset = len(source), len(source) + len(sentence.source_gap)
        own = [edit._replace(start=edit.start + offset, end=edit.end + offset) for edit in sentence.edits]
        between = Edit(gap, offset, sentence.target_gap)
        if last and is_join(last, sentence):
            if edits and edits[-1].end == gap and edits[-1].text is not None:
                left = edits.pop()
                between = Edit(left.start, offset, f"{left.text}{between.text}", left.type)
            if own and own[0].start == offset and own[0].text is not None:
                right = own.pop(0)
                between = Edit(
                    between.start, right.end, f"{between.text}{right.text}", between.type or right.type
                )
        source += sentence.source_gap + sentence.source
        target += sentence.target_gap + sentence.target
        if between.text != source[between.start : between.end]:
            edits.append(trim_whitespace(source, between))
        edits += own
        last = sentence
    return _derive(rows[0], rows[0]["doc_id"], 0, Sentence(source, target, in_order(edits)))


def _derive(row: Row, doc_id: str, position: int, text: Sentence) -> Row:
    place = {"id": row_id(doc_id, position, row["annotator"]), "doc_id": doc_id, "position": position}
    return row | place | text._asdict() | {"edits": [edit._asdict() for edit in text.edits], "context": []}
