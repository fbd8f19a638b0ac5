"""A row of a table, and the Parquet schema of the shards."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pyarrow as pa

from redraft.corpora.documents import Document
from redraft.corpora.edits import Edit

_EDIT = pa.struct([("start", pa.int32()), ("end", pa.int32()), ("text", pa.string()), ("type", pa.string())])

SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("doc_id", pa.string()),
        ("position", pa.int32()),
        ("annotator", pa.int32()),
        ("language", pa.string()),
        ("source", pa.string()),
        ("target", pa.string()),
        ("context", pa.list_(pa.string())),
        ("switches", pa.list_(pa.string())),
        ("edits", pa.list_(_EDIT)),
        ("source_gap", pa.string()),
        ("target_gap", pa.string()),
        ("record_id", pa.string()),
        ("synthetic", pa.bool_()),
    ]
)


class Example(NamedTuple):
    document: Document
    position: int
    annotator: int
    source: str
    target: str
    edits: Sequence[Edit] = ()
    context: Sequence[str] = ()
    source_gap: str = ""
    target_gap: str = ""


def row_id(doc_id: str, position: int, annotator: int) -> str:
    return f"{doc_id}:{position}:{annotator}"


def to_table(
    examples: Sequence[Example], language: str, switches: Sequence[str], synthetic: bool = False
) -> pa.Table:
    documents = [example.document for example in examples]
    columns: dict[str, Any] = {name: [e[i] for e in examples] for i, name in enumerate(Example._fields) if i}
    if columns["source"] == columns["target"]:  # encoding the text is most of the work
        columns["source"] = columns["target"] = pa.array(columns["source"], pa.string())
    columns["id"] = [row_id(e.document.id, e.position, e.annotator) for e in examples]
    columns["doc_id"] = [document.id for document in documents]
    columns["record_id"] = [document.name for document in documents]
    for name, value in (("language", language), ("switches", list(switches)), ("synthetic", synthetic)):
        columns[name] = pa.repeat(pa.scalar(value, SCHEMA.field(name).type), len(examples))
    return pa.table(columns, SCHEMA)
