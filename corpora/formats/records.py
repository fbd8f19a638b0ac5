"""Records with named fields, whatever file they came from."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import orjson

from redraft.corpora.documents import BadRecord, Document, Origin, Reject
from redraft.corpora.errors import suggest
from redraft.corpora.formats.reading import Column
from redraft.corpora.headers import plain_name

Record = Mapping[str, Any]
Found = tuple[Origin, Record] | Reject
Records = Iterator[Found]


def parse_each(
    records: Iterable[Found], parse: Callable[[Origin, Record], Document]
) -> Iterator[Document | Reject]:
    """Turn records into documents, and each faulty one into a reject."""
    for item in records:
        if isinstance(item, Reject):
            yield item
            continue
        try:
            yield parse(*item)
        except BadRecord as error:
            yield Reject(item[0], error.reason, error.detail, orjson.dumps(item[1], default=repr).decode())


def field(record: Record, column: Column) -> Any:
    """A field's value, whatever the letter case of its name; None if there is none."""
    if (name := str(column)) in record:
        return record[name]
    name = plain_name(name)
    return next((value for key, value in record.items() if plain_name(key) == name), None)


def text_field(record: Record, column: Column) -> str:
    if (value := field(record, column)) is None:
        raise missing_field(record, column)
    return as_string(value, column)


def as_string(value: Any, column: Column) -> str:
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError as error:
            raise BadRecord("wrong encoding", f"{column}: {error}") from error
    if isinstance(value, str):
        return value
    raise BadRecord("field is not text", f"{column} is {value!r:.80}")


def missing_field(record: Record, column: Column) -> BadRecord:
    is_null = plain_name(column) in map(plain_name, record)
    detail = "is empty" if is_null else f"is not there. {suggest(str(column), record)}"
    return BadRecord("missing field", f"{column} {detail}")


def id_field(record: Record, column: Column) -> str | None:
    value = field(record, column)
    return (
        None if value in (None, "") else as_string(value, column) if isinstance(value, bytes) else str(value)
    )
