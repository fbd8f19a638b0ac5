"""Documents whose sentences the input gives one by one, as rows or lines."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby

from redraft.corpora.documents import BadRecord, Document, Item, Reject, Skip, check_length


def joined(rows: Sequence[Document]) -> Document:
    """Each row is a line of the text. Its annotators are those who saw every row."""
    starts = accumulate((len(row.text) + 1 for row in rows), initial=0)
    placed = list(zip(starts, rows, strict=False))
    annotations = {
        annotator: [
            edit._replace(start=edit.start + at, end=edit.end + at) if at else edit
            for at, row in placed
            for edit in row.annotations[annotator]
        ]
        for annotator in rows[0].annotations
        if all(annotator in row.annotations for row in rows)
    }
    return rows[0]._replace(
        text="\n".join(row.text for row in rows),
        annotations=annotations,
        unused_edits=tuple(edit for row in rows for edit in row.unused_edits),
        rows=tuple(rows),
    )


def as_document(items: Iterable[Item]) -> Iterator[Item]:
    """One document's rows. A faulty row parts it in two, so that no row is given a false context."""
    found = list(items)
    yield from (item for item in found if isinstance(item, Skip))
    for _, group in groupby((item for item in found if not isinstance(item, Skip)), type):
        run = list(group)
        if not (rows := [item for item in run if isinstance(item, Document)]):
            yield from run
            continue
        document = joined(rows)
        try:
            check_length(document.text)
            yield document
        except BadRecord as error:
            yield Reject(
                document.origin, error.reason, f"the document that begins here: {error.detail}", document.text
            )
