"""The third job: apply the verdicts, and write the final shards and rejects."""

import shutil
from collections import Counter
from collections.abc import Sequence
from typing import Any

import apache_beam as beam
import pyarrow.parquet as pq

from redraft.corpora.atomic import replacing
from redraft.corpora.examples import SCHEMA
from redraft.corpora.formats.files import sha256
from redraft.corpora.manifest import Shard, TableSplit
from redraft.pipelines.keys import VERDICTS, load_array
from redraft.pipelines.select import KEEP, REASONS
from redraft.pipelines.shards import REJECTS, SHARD, Receipt, part_file, write_table
from redraft.pipelines.workspace import Workspace, save_receipt


def publish(pipeline: Any, parts: Sequence[tuple[str, Receipt]], workspace: Workspace) -> None:
    pipeline | beam.Create(parts) | "Publish shards" >> beam.Map(_publish_part, workspace)


def _publish_part(staged_part: tuple[str, Receipt], workspace: Workspace) -> None:
    table, receipt = staged_part
    part, staged = receipt.part, workspace.staged(table)
    verdicts = load_array(staged, part, VERDICTS)
    shards = []
    if (verdicts == KEEP).any():
        rows = pq.ParquetFile(part_file(staged, part, SHARD)).read(use_threads=False)
        path = part_file(workspace.corpus / table, part, SHARD)
        write_table(path, rows.filter(verdicts == KEEP).cast(SCHEMA))
        name = path.relative_to(workspace.corpus).as_posix()
        shards.append(Shard(path=name, rows=pq.read_metadata(path).num_rows, sha256=sha256(path)))
    if receipt.counts.rejected:
        with replacing(part_file(workspace.corpus / "rejects" / table, part, ".jsonl")) as scratch:
            shutil.copyfile(part_file(staged, part, REJECTS), scratch)
    left = Counter({reason: int((verdicts == code).sum()) for code, reason in REASONS.items()})
    written = {
        "kept": sum(shard.rows for shard in shards),
        "skipped": dict(Counter(receipt.counts.skipped) + left),
    }
    result = TableSplit(counts=receipt.counts.model_copy(update=written), notes=receipt.notes, shards=shards)
    save_receipt(workspace.published(table), part, result)
