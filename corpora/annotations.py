"""From what annotators recorded to edits that can be applied."""

from collections.abc import Iterable, Mapping

from redraft.corpora.documents import BadRecord, Document, Origin, Reject, Skip, check_length
from redraft.corpora.edits import Edit, in_order
from redraft.corpora.spacing import fit_whitespace

NO_CHANGE = Skip("changes nothing")


def annotated_document(
    origin: Origin,
    name: str | None,
    text: str,
    recorded: Mapping[int, Iterable[Edit]],
    unused: Iterable[Reject | Skip] = (),
    fit: bool = True,
) -> Document:
    """A document with each annotator's usable edits, and a reason for every other edit. `fit` mends their spacing."""
    if not check_length(text).strip():
        raise BadRecord("empty text", "the source is empty")
    left_out = list(unused)
    annotations = {}
    for annotator, edits in recorded.items():
        marks: list[Edit] = []
        corrections: list[Edit] = []
        for edit in in_order(edits):
            if not 0 <= edit.start <= edit.end <= len(text):
                left_out.append(Reject(origin, "outside the text", f"annotator {annotator}", repr(edit)))
            elif edit.text is None:
                marks.append(edit)
            elif edit.text == text[edit.start : edit.end]:
                left_out.append(NO_CHANGE)
            elif corrections and edit.start < corrections[-1].end:
                left_out.append(Reject(origin, "overlaps another edit", f"annotator {annotator}", repr(edit)))
            else:
                corrections.append(edit)
        fitted = [
            edit
            for edit in (fit_whitespace(text, corrections) if fit else corrections)
            if edit.text != text[edit.start : edit.end]
        ]
        left_out += [NO_CHANGE] * (len(corrections) - len(fitted))
        annotations[annotator] = in_order(fitted + marks)
    return Document(origin, name, text, annotations, tuple(left_out))
