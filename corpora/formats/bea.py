"""The JSON Lines of the BEA-2019 shared task (W&I, LOCNESS, FCE)."""

from collections.abc import Iterator

from redraft.corpora.annotations import annotated_document
from redraft.corpora.documents import BadRecord, Document, Origin, Reject
from redraft.corpora.edits import Edit
from redraft.corpora.formats import json_lines
from redraft.corpora.formats.pieces import Piece
from redraft.corpora.formats.reading import Reading
from redraft.corpora.formats.records import Record, field, id_field, parse_each, text_field

_SHAPE = "expected [[annotator, [[start, end, correction], ...]], ...]"


def read(piece: Piece, reading: Reading) -> Iterator[Document | Reject]:
    return parse_each(json_lines.read(piece), _essay)


def _essay(origin: Origin, record: Record) -> Document:
    text = text_field(record, "text")
    annotations = field(record, "edits")
    if not isinstance(annotations, list):
        raise BadRecord("malformed edits", f"{_SHAPE}, found {annotations!r:.80}")
    recorded: dict[int, list[Edit]] = {}
    unused = []
    for annotation in annotations:
        match annotation:
            case [int(annotator), list(edits)] if 0 <= annotator < 2**31:
                usable = recorded.setdefault(int(annotator), [])
            case _:
                raise BadRecord("malformed edits", f"{_SHAPE}, found {annotation!r:.80}")
        for edit in edits:
            match edit:
                case [int(), int(), str() | None] | [int(), int(), str() | None, str() | None]:
                    usable.append(Edit(*edit))
                case _:
                    unused.append(
                        Reject(origin, "malformed", "expected [start, end, correction]", repr(edit))
                    )
    document = annotated_document(origin, id_field(record, "id"), text, recorded or {0: []}, unused)
    # FCE's id is a candidate's script.
    return document._replace(author=id_field(record, "userid") or document.name)
