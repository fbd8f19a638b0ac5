"""Writing a batch's files. Each appears whole or not at all, under a name that a retry reproduces."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import orjson
import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import BaseModel
from xxhash import xxh3_64_hexdigest

from redraft.corpora.atomic import replacing, write_bytes
from redraft.corpora.documents import Reject
from redraft.corpora.errors import RedraftError
from redraft.corpora.examples import Example, to_table
from redraft.corpora.manifest import Counts
from redraft.corpora.places import Location, read_bytes
from redraft.pipelines.batches import Batch, Part

SHARD, STAGED, STORED, REJECTS, RECEIPT = ".parquet", ".rows", ".shard", ".rejects.jsonl", ".json"
_REPETITIVE = ["doc_id", "record_id", "annotator", "position", "language", "switches.list.element"]


class Receipt(BaseModel):
    """What became of one batch. Totals are summed from receipts, as not every runner has Beam metrics."""

    part: Part
    counts: Counts
    notes: dict[str, int] = {}


def part_file(folder: Location, part: Part, suffix: str) -> Location:
    return folder / part.split / f"{part.name}{suffix}"


def read_part(folder: Location, part: Part, suffix: str) -> bytes:
    try:
        return read_bytes(path := part_file(folder, part, suffix))
    except FileNotFoundError as error:
        raise RedraftError(
            f"{path}: missing. Delete the corpus's .redraft folder, and build again."
        ) from error


def write_table(path: Path, table: pa.Table, compression: str = "zstd") -> None:
    pq.write_table(table, path, compression=compression, use_dictionary=_REPETITIVE, write_statistics=False)


def format_rejects(rejects: Sequence[Reject]) -> bytes:
    records = (
        {"file": file, "record": record, "reason": reason, "detail": detail, "content": content}
        for (file, record), reason, detail, content in rejects
    )
    return b"".join(orjson.dumps(record) + b"\n" for record in records)


def write_rejects(path: Location, rejects: Sequence[Reject]) -> None:
    if rejects:
        write_bytes(path, format_rejects(rejects))


def count(kept: int, skipped: Counter[str], rejects: Sequence[Reject]) -> Counts:
    rejected = Counter(reject.reason for reject in rejects)
    return Counts(read=kept + skipped.total() + len(rejects), kept=kept, skipped=skipped, rejected=rejected)


def stage_rows(batch: Batch[Example], folder: Location) -> Receipt:
    """Staged rows are compressed for speed, and named so that no search for shards finds them."""
    return _write(batch, folder, STAGED, REJECTS, "lz4")


def write_shard(batch: Batch[Example], folder: Location) -> Receipt:
    """Other sources and views may share the folder and the part's numbers, so the name ends in a digest."""
    rows = [(row.document.origin, *row[1:]) for row in batch.items]
    digest = xxh3_64_hexdigest(ascii((batch.part, batch.switches, rows, batch.rejects)).encode())
    return _write(batch, folder, f"-{digest}{SHARD}", f"-{digest}{REJECTS}", "zstd")


def _write(batch: Batch[Example], folder: Location, rows: str, rejects: str, compression: str) -> Receipt:
    if batch.items:
        table = to_table(batch.items, batch.language, batch.switches, batch.synthetic)
        with replacing(part_file(folder, batch.part, rows)) as scratch:
            write_table(scratch, table, compression)
    write_rejects(part_file(folder, batch.part, rejects), batch.rejects)
    return Receipt(
        part=batch.part, counts=count(len(batch.items), batch.skipped, batch.rejects), notes=batch.notes
    )
