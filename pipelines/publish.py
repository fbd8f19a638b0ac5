"""The third job: apply the verdicts, and write the final shards and rejects."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import apache_beam as beam
import orjson
import pyarrow as pa

from redraft.corpora.atomic import replacing, write_bytes
from redraft.corpora.documents import Origin, Reject
from redraft.corpora.examples import SCHEMA
from redraft.corpora.manifest import Counts, Shard, TableSplit, read_parquet
from redraft.corpora.places import (
    sha256,
)
from redraft.pipelines.keys import load_array
from redraft.pipelines.provenance import digest
from redraft.pipelines.select import DROPPED, DROPS, KEEP, SKIPS, VERDICTS
from redraft.pipelines.shards import (
    RECEIPT,
    REJECTS,
    SHARD,
    STAGED,
    STORED,
    format_rejects,
    part_file,
    write_table,
)
from redraft.pipelines.workspace import Staged, Workspace, load_receipt, save_receipt


class Published(TableSplit):
    key: str  # of all that the files depend on


def publish(pipeline: Any, parts: Sequence[Staged], workspace: Workspace) -> None:
    pipeline | beam.Create(parts) | "Publish shards" >> beam.Map(_publish_part, workspace)


def is_published(staged: Staged, workspace: Workspace) -> bool:
    """Whether an earlier build made this part from the same rows and verdicts, and its files are sound."""
    folder, part = workspace.published(staged.table), staged.part
    if not part_file(folder, part, RECEIPT).exists():
        return False
    done, shard = load_receipt(Published, folder, part), part_file(folder, part, STORED)
    has_rejects = not done.counts.rejected or part_file(folder, part, REJECTS).exists()
    return (
        done.key == _key(staged, workspace)
        and has_rejects
        and all(shard.exists() and sha256(shard) == listed.sha256 for listed in done.shards)
    )


def _key(staged: Staged, workspace: Workspace) -> str:
    folder = workspace.staged(staged.part.source, staged.view)
    return digest(
        workspace.keys[staged.part.source],
        *(sha256(part_file(folder, staged.part, x)) for x in (VERDICTS, DROPS)),
    )


def _publish_part(staged: Staged, workspace: Workspace) -> None:
    part, receipt = staged.part, staged.receipt
    source, folder = workspace.staged(part.source, staged.view), workspace.published(staged.table)
    part_file(folder, part, RECEIPT).unlink(missing_ok=True)  # it must never vouch for half-replaced files
    verdicts = load_array(source, part, VERDICTS)
    needs_rows = (verdicts == KEEP).any() or (verdicts == DROPPED).any()
    rows = read_parquet(part_file(source, part, STAGED)) if needs_rows else None
    shards = []
    if rows is not None and (verdicts == KEEP).any():
        kept = rows.filter(verdicts == KEEP).cast(SCHEMA)
        name = part_file(Path(staged.table), part, SHARD).as_posix()
        with replacing(part_file(folder, part, STORED)) as scratch:
            write_table(scratch, kept)
            shards.append(Shard(path=name, rows=len(kept), sha256=sha256(scratch)))
    reasons = orjson.loads(part_file(source, part, DROPS).read_bytes())
    dropped = _rejects(rows.filter(verdicts == DROPPED), reasons, part.root) if rows and reasons else []
    faulty = part_file(source, part, REJECTS).read_bytes() if receipt.counts.rejected else b""
    if faulty or dropped:
        write_bytes(part_file(folder, part, REJECTS), faulty + format_rejects(dropped))
    counts = Counts(
        read=receipt.counts.read,
        kept=sum(shard.rows for shard in shards),
        skipped=Counter(receipt.counts.skipped)
        + Counter({why: int((verdicts == x).sum()) for x, why in SKIPS.items()}),
        rejected=Counter(receipt.counts.rejected) + Counter(reject.reason for reject in dropped),
    )
    save_receipt(
        folder,
        part,
        Published(counts=counts, notes=receipt.notes, shards=shards, key=_key(staged, workspace)),
    )


def _rejects(rows: pa.Table, reasons: list[list[str]], root: str) -> list[Reject]:
    rejects = []
    for row, (reason, detail) in zip(
        rows.select(["id", "doc_id", "source", "target"]).to_pylist(), reasons, strict=True
    ):
        file, _, record = row.pop("doc_id").split("/", 2)[2].rpartition(":")
        rejects.append(Reject(Origin(root + file, int(record)), reason, detail, orjson.dumps(row).decode()))
    return rejects
