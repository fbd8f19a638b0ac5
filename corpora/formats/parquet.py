"""Records from Parquet. A piece is a range of rows."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, pairwise

import pyarrow as pa
import pyarrow.parquet as pq

from redraft.corpora.documents import Origin
from redraft.corpora.formats.files import File, check_expansion, open_input
from redraft.corpora.formats.pieces import Piece, count_shares
from redraft.corpora.formats.reading import Column
from redraft.corpora.formats.records import Records
from redraft.corpora.headers import plain_name
from redraft.corpora.lines import MAX_RECORD, over_limit

_BATCH_BYTES = 256 << 20  # the most that a batch of rows may decode to


@contextmanager
def _open(file: File) -> Iterator[tuple[pq.ParquetFile, list[pq.RowGroupMetaData]]]:
    with open_input(file) as stream:
        # With a buffer, a row group of any size streams instead of being loaded whole.
        source = pa.BufferReader(stream.read()) if file.is_compressed else stream
        table = pq.ParquetFile(source, buffer_size=1 << 20, pre_buffer=False)
        groups = [table.metadata.row_group(i) for i in range(table.num_row_groups)]
        check_expansion(file.name, sum(group.total_byte_size for group in groups), file.size)
        if any(group.total_byte_size > MAX_RECORD * (group.num_rows + 1) for group in groups):
            raise over_limit(file.name)
        yield table, groups


def split(file: File) -> Iterator[Piece]:
    with _open(file) as (_, groups):
        first = 0
        for group in groups:
            count = min(count_shares(group.total_byte_size), group.num_rows) or 1
            for start, end in pairwise(first + group.num_rows * i // count for i in range(count + 1)):
                yield Piece(file, group.total_byte_size // count, start, end, start + 1)
            first += group.num_rows


def read(piece: Piece, fields: Sequence[Column]) -> Records:
    """Only `fields` are decoded."""
    with _open(piece.file) as (table, groups):
        names = table.schema_arrow.names
        columns = [name for name in names if plain_name(name) in map(plain_name, fields)]
        others = dict.fromkeys(names)  # so that a message about a missing field can list them all
        firsts = [0, *accumulate(group.num_rows for group in groups)]
        group, end = bisect_right(firsts, piece.start) - 1, firsts[-1] if piece.end is None else piece.end
        # A dictionary stores a repeated value once, so each row may be as large as its whole group.
        at_once = max(16, min(256, _BATCH_BYTES // (1 + max((x.total_byte_size for x in groups), default=0))))
        decoded, stored = 0, piece.file.size
        row, wanted = firsts[group], range(group, bisect_left(firsts, end))
        for batch in (
            table.iter_batches(at_once, wanted, columns or names, use_threads=False) if wanted else ()
        ):
            check_expansion(piece.file.name, decoded := decoded + batch.nbytes, stored)
            skip = max(0, piece.start - row)
            for number, record in enumerate(_as_bytes(batch[skip : end - row]).to_pylist(), row + skip + 1):
                yield Origin(piece.file.name, number), others | record
            if (row := row + len(batch)) >= end:
                break


def _as_bytes(batch: pa.RecordBatch) -> pa.RecordBatch:
    """Parquet does not check its strings, so they are decoded one by one, and a bad one costs one record."""
    columns = [column.view(pa.binary()) if column.type == pa.string() else column for column in batch.columns]
    return pa.record_batch(columns, names=batch.schema.names)
