"""Records with named fields, from JSON Lines or Parquet."""

import codecs
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any

import orjson
import pyarrow as pa
import pyarrow.parquet as pq

from redraft.corpora.documents import BadRecord, Document, Origin, Reject
from redraft.corpora.errors import RedraftError, unknown
from redraft.corpora.formats.files import (
    MAX_RECORD_BYTES,
    File,
    Piece,
    open_input,
    whole_file,
)

PIECE_BYTES = 4 << 20
_MOST_PIECES = 16  # of one row group, since each piece must decode all the rows before its own
Record = Mapping[str, Any]
Records = Iterator[tuple[Origin, Record] | Reject]


def split_records(file: File) -> Iterator[Piece]:
    """Cut a file into pieces that can be read on their own."""
    if file.extension == ".parquet":
        return _split_parquet(file)
    return whole_file(file) if file.is_compressed else _split_lines(file)


def read_records(piece: Piece, fields: Sequence[str]) -> Records:
    """Each record of a piece. Of a Parquet file only `fields` are read."""
    return _read_parquet(piece, fields) if piece.file.extension == ".parquet" else _read_lines(piece)


def parse_each(
    records: Iterable[tuple[Origin, Record] | Reject], parse: Callable[[Origin, Record], Document]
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


def field(record: Record, name: str) -> Any:
    """A field's value, whatever the letter case of its name; None if there is none."""
    if name in record:
        return record[name]
    return next((value for key, value in record.items() if _same_name(key, name)), None)


def text_field(record: Record, name: str) -> str:
    value = field(record, name)
    if isinstance(value, bytes):
        try:
            return value.decode()
        except UnicodeDecodeError as error:
            raise BadRecord("not UTF-8", f"{name}: {error}") from error
    if isinstance(value, str):
        return value
    if value is not None:
        raise BadRecord("field is not text", f"{name} is {value!r:.80}")
    raise missing_field(record, name)


def missing_field(record: Record, name: str) -> BadRecord:
    is_null = any(_same_name(key, name) for key in record)
    return BadRecord("missing field", f"{name} is null" if is_null else unknown("field", name, record))


def id_field(record: Record, name: str) -> str | None:
    value = field(record, name)
    return None if value is None else text_field(record, name) if isinstance(value, bytes) else str(value)


def _same_name(found: str, wanted: str) -> bool:
    return found.strip().lower() == wanted.lower()


def _split_lines(file: File) -> Iterator[Piece]:
    start, line = 0, 1
    with open_input(file) as stream:
        while block := stream.read(PIECE_BYTES) + stream.readline(MAX_RECORD_BYTES):
            yield Piece(file, len(block), start, start + len(block), line)
            start, line = start + len(block), line + block.count(b"\n")


def _read_lines(piece: Piece) -> Records:
    at, number = piece.start, piece.first_record - 1
    with open_input(piece.file) as file:
        file.seek(piece.start)
        while (piece.end is None or at < piece.end) and (line := file.readline(MAX_RECORD_BYTES)):
            at, number = at + len(line), number + 1
            origin = Origin(piece.file.name, number)
            if len(line) == MAX_RECORD_BYTES:
                raise RedraftError(
                    f"{piece.file.name}, line {number}: over the limit of {MAX_RECORD_BYTES >> 20} MiB."
                )
            if item := parse_json_line(origin, line):
                yield item


def parse_json_line(origin: Origin, line: bytes) -> tuple[Origin, Record] | Reject | None:
    """None for a blank line."""
    if not (line := line.removeprefix(codecs.BOM_UTF8).strip()):
        return None
    try:
        record = orjson.loads(text := line.decode())
    except UnicodeDecodeError as error:
        return Reject(origin, "not UTF-8", str(error), line.decode(errors="backslashreplace"))
    except orjson.JSONDecodeError as error:
        return Reject(
            origin, "not JSON", f"{error.msg} at column {error.colno}; expected an object a line", text
        )
    if not isinstance(record, dict):
        return Reject(origin, "not a JSON object", "expected an object a line", text)
    return origin, record


def _split_parquet(file: File) -> Iterator[Piece]:
    with open_input(file) as stream:
        metadata = pq.read_metadata(stream)
    first = 0
    for group in map(metadata.row_group, range(metadata.num_row_groups)):
        count = max(1, min(group.total_byte_size // (2 * PIECE_BYTES), _MOST_PIECES, group.num_rows))
        for start, end in pairwise(first + group.num_rows * i // count for i in range(count + 1)):
            yield Piece(file, group.total_byte_size // count, start, end, start + 1)
        first += group.num_rows


def _read_parquet(piece: Piece, fields: Sequence[str]) -> Records:
    with open_input(piece.file) as file:
        # With a buffer, a row group of any size streams instead of being loaded whole.
        table = pq.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        names, metadata = table.schema_arrow.names, table.metadata
        columns = [found for found in names if any(_same_name(found, wanted) for wanted in fields)]
        others = dict.fromkeys(names)  # so that a message about a missing field can list them all
        sizes = [metadata.row_group(i).num_rows for i in range(metadata.num_row_groups)]
        firsts = [0, *accumulate(sizes)]
        group, end = bisect_right(firsts, piece.start) - 1, firsts[-1] if piece.end is None else piece.end
        row, groups = firsts[group], range(group, bisect_left(firsts, end))
        for batch in table.iter_batches(256, groups, columns or names, use_threads=False) if groups else ():
            skip = max(0, piece.start - row)
            for number, record in enumerate(_as_bytes(batch[skip : end - row]).to_pylist(), row + skip + 1):
                yield Origin(piece.file.name, number), others | record
            if (row := row + len(batch)) >= end:
                break


def _as_bytes(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Parquet does not check its strings, so they are decoded one by one, and a bad one costs one record."""
    columns = [column.view(pa.binary()) if column.type == pa.string() else column for column in batch.columns]
    return pa.record_batch(columns, names=batch.schema.names)
