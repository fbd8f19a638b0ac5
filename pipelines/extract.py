"""The first job: from input files to every candidate row of every view."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import apache_beam as beam

from redraft.corpora.errors import RedraftError
from redraft.corpora.formats import FORMATS
from redraft.corpora.places import Location
from redraft.pipelines.batches import Batch, each_batch
from redraft.pipelines.chunks import Chunk
from redraft.pipelines.intake import record_intake
from redraft.pipelines.keys import save_keys
from redraft.pipelines.provenance import versions
from redraft.pipelines.recipe import Recipe, table_name
from redraft.pipelines.shards import Receipt, stage_rows
from redraft.pipelines.source import Views
from redraft.pipelines.transforms import (
    DeleteConjunctions,
    ExtractExamples,
    FilterExamples,
    InjectErrors,
    KeepUnpaired,
    ReadDocuments,
    SplitParagraphs,
    TagSwitches,
)
from redraft.pipelines.workspace import Workspace, save_receipt


def extract(pipeline: Any, chunks: Sequence[Chunk], recipe: Recipe, workspace: Workspace) -> None:
    ends = []
    for name, share in groupby(chunks, lambda chunk: chunk.source):
        source = recipe.sources[name]
        documents = pipeline | f"Read {name}" >> ReadDocuments(name, source, list(share))
        documents |= f"Check {name}" >> each_batch(_check_versions, versions()).with_output_types(Batch)
        ends.append(documents | f"Count {name}" >> each_batch(record_intake, workspace))
        if not FORMATS[source.format].has_edits:
            documents |= f"Split {name}" >> SplitParagraphs()
        if source.corrupt:
            documents |= f"Corrupt {name}" >> InjectErrors(source.corrupt, source.tasks, recipe.seed)
        for view, settings in source.views.chosen().items():
            table = table_name(name, view)
            folder = workspace.staged(name, view)
            ends.append(
                documents
                | f"Make {table}" >> _view(view, source.views, recipe.seed)
                | f"Filter {table}" >> FilterExamples(settings.filter, recipe.seed)
                | f"Tag {table}" >> TagSwitches(recipe.switches, source.switches_on(view))
                | f"Key {table}" >> each_batch(save_keys, folder, view, recipe.seed).with_output_types(Batch)
                | f"Write {table}" >> each_batch(stage_rows, folder)
                | f"Sign {table}" >> each_batch(_sign, folder)
            )
    # Of a graph with several ends, Beam's DaskRunner silently runs only the last.
    ends | beam.Flatten()


def _view(name: str, views: Views, seed: int) -> Any:
    match name:
        case "ci":
            return DeleteConjunctions(views.ci, seed)
        case "unpaired":
            return KeepUnpaired()
        case "sentence" | "document" | "whole":
            return ExtractExamples(name, views.document.context if views.document else 0)


def _check_versions(batch: Batch[Any], expected: dict[str, str]) -> Batch[Any]:
    """The manifest names the launcher's versions, so a worker from an older image must not make rows."""
    for tool, found in versions().items():
        if found != expected[tool]:
            raise RedraftError(
                f"a worker has {tool} {found}, and the machine that started the build has {expected[tool]}. "
                "Install both from one checkout, with its constraints.txt."
            )
    return batch


def _sign(receipt: Receipt, folder: Location) -> None:
    save_receipt(folder, receipt.part, receipt)
