"""The third job: apply the verdicts, and write the final shards and rejects."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import apache_beam as beam
import orjson
import pyarrow as pa

from redraft.corpora.atomic import replacing, write_bytes
from redraft.corpora.corpus import parse_parquet
from redraft.corpora.digests import digest
from redraft.corpora.documents import Origin, Reject
from redraft.corpora.examples import SCHEMA
from redraft.corpora.manifest import Counts, Shard, TableSplit
from redraft.corpora.places import Location, sha256
from redraft.pipelines.keys import load_array
from redraft.pipelines.select import DROPPED, DROPS, KEEP, SKIPS, VERDICTS
from redraft.pipelines.shards import (
    RECEIPT,
    REJECTS,
    SHARD,
    STAGED,
    STORED,
    format_rejects,
    part_file,
    read_part,
    write_table,
)
from redraft.pipelines.workspace import Staged, Workspace


class Published(TableSplit):
    hashes: dict[str, str]  # of its files, by suffix


class Publication(NamedTuple):
    """A part with its verdicts. Its files are named for all that they depend on, so builds cannot mix them up."""

    staged: Staged
    stem: Location

    @classmethod
    def of(cls, staged: Staged, workspace: Workspace) -> "Publication":
        verdicts = (read_part(workspace.judged(staged.table), staged.part, x) for x in (VERDICTS, DROPS))
        key = digest(workspace.keys[staged.part.source], *(hashlib.sha256(x).hexdigest() for x in verdicts))
        return cls(staged, part_file(workspace.published(staged.table), staged.part, f"-{key}"))

    def file(self, suffix: str) -> Location:
        return self.stem.with_name(self.stem.name + suffix)

    def receipt(self) -> Published:
        return Published.model_validate_json(self.file(RECEIPT).read_bytes())

    def is_done(self) -> bool:
        """Whether an earlier build made it, and its files are sound."""
        try:
            return all(
                sha256(self.file(suffix)) == expected for suffix, expected in self.receipt().hashes.items()
            )
        except FileNotFoundError:
            return False


def publish(pipeline: Any, parts: Sequence[Publication], workspace: Workspace) -> None:
    pipeline | beam.Create(parts) | "Publish shards" >> beam.Map(lambda part: _publish_part(part, workspace))


def _publish_part(publication: Publication, workspace: Workspace) -> None:
    staged = publication.staged
    part, before = staged.part, staged.receipt.counts
    source, judged = workspace.staged(part.source, staged.view), workspace.judged(staged.table)
    verdicts = load_array(judged, part, VERDICTS)
    needs_rows = (verdicts == KEEP).any() or (verdicts == DROPPED).any()
    rows = parse_parquet(read_part(source, part, STAGED)) if needs_rows else SCHEMA.empty_table()
    shards, hashes = [], {}
    if kept := int((verdicts == KEEP).sum()):
        with replacing(publication.file(STORED)) as scratch:
            write_table(scratch, rows.filter(verdicts == KEEP).cast(SCHEMA))
            hashes[STORED] = sha256(scratch)
        shards.append(
            Shard(
                path=part_file(Path(staged.table), part, SHARD).as_posix(), rows=kept, sha256=hashes[STORED]
            )
        )
    reasons = orjson.loads(read_part(judged, part, DROPS))
    dropped = _rejects(rows.filter(verdicts == DROPPED), reasons, part.root) if reasons else []
    if rejects := (read_part(source, part, REJECTS) if before.rejected else b"") + format_rejects(dropped):
        write_bytes(publication.file(REJECTS), rejects)
        hashes[REJECTS] = hashlib.sha256(rejects).hexdigest()
    counts = Counts(
        read=before.read,
        kept=kept,
        skipped=Counter(before.skipped)
        + Counter({why: int((verdicts == x).sum()) for x, why in SKIPS.items()}),
        rejected=Counter(before.rejected) + Counter(reject.reason for reject in dropped),
    )
    receipt = Published(counts=counts, notes=staged.receipt.notes, shards=shards, hashes=hashes)
    write_bytes(publication.file(RECEIPT), receipt.model_dump_json().encode())


def _rejects(rows: pa.Table, reasons: list[list[str]], root: str) -> list[Reject]:
    rejects = []
    for row, (reason, detail) in zip(
        rows.select(["id", "doc_id", "source", "target"]).to_pylist(), reasons, strict=True
    ):
        file, _, record = row.pop("doc_id").split("/", 2)[2].rpartition(":")
        rejects.append(
            Reject(
                Origin(root + file, int(record.partition(".")[0])), reason, detail, orjson.dumps(row).decode()
            )
        )
    return rejects
