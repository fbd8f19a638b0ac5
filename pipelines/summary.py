"""From the receipts of a build to its manifest."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from redraft.corpora.formats import FORMATS
from redraft.corpora.formats.files import File
from redraft.corpora.manifest import Counts, Manifest, SourceSplit, Table, TableSplit
from redraft.corpora.places import Location, at_once, locate
from redraft.pipelines.batches import Part
from redraft.pipelines.chunks import Chunk
from redraft.pipelines.intake import Intake, check_files, check_not_tokenised
from redraft.pipelines.provenance import Provenance, versions
from redraft.pipelines.publish import Publication, Published
from redraft.pipelines.recipe import Recipe, table_name
from redraft.pipelines.shards import REJECTS, STORED, part_file
from redraft.pipelines.workspace import Workspace, load_receipts


def summarise_sources(
    recipe: Recipe, chunks: Sequence[Chunk], provenance: Provenance, workspace: Workspace
) -> dict[str, dict[str, SourceSplit]]:
    """What was read of each source. It fails if a file proved unusable."""
    sources: dict[str, dict[str, SourceSplit]] = {name: {} for name in recipe.sources}
    for name, source in recipe.sources.items():
        for key in source.files:
            own = [chunk for chunk in chunks if (chunk.source, chunk.split) == (name, key)]
            files = [file.name for file in provenance.inputs[name].files[key]]
            intakes = {x: load_receipts(Intake, workspace.intake(name), x) for x in source.splits_of(key)}
            for split, found in intakes.items():
                if {intake.part.chunk for intake in found} != {chunk.number for chunk in own}:
                    raise RuntimeError(f"the runner finished without reading all of {name}, {split}")
                sources[name][split] = SourceSplit(
                    files=[provenance.files[file] for file in files],
                    documents=_total(intake.documents for intake in found),
                    edits=_total(intake.edits for intake in found),
                )
            check_files(
                files, list(chain(*intakes.values())), source.format, FORMATS[source.format].read_together
            )
            if source.tokenised is None and not source.detokenise and source.format != "m2":
                check_not_tokenised(name, list(chain(*intakes.values())))
    return sources


def summarise(
    recipe: Recipe,
    missing: list[str],
    sources: dict[str, dict[str, SourceSplit]],
    parts: Sequence[Publication],
    provenance: Provenance,
    workspace: Workspace,
) -> tuple[Manifest, dict[str, Location]]:
    """The manifest, and where each file that it lists lies in the workspace."""
    shards: dict[str, Location] = {}
    rejects: dict[str, Location] = {}
    published: dict[tuple[str, str], list[Published]] = defaultdict(list)
    for files, done in zip(parts, at_once(Publication.receipt, parts), strict=True):
        staged = files.staged
        published[staged.table, staged.part.split].append(done)
        shards |= {shard.path: files.file(STORED) for shard in done.shards}
        if done.counts.rejected:
            rejects[_rejects_name(staged.table, staged.part)] = files.file(REJECTS)
    tables = {}
    for name, source in recipe.sources.items():
        intakes = {split: load_receipts(Intake, workspace.intake(name), split) for split in source.splits}
        for part in (intake.part for intake in chain(*intakes.values()) if intake.edits.rejected):
            rejects[_rejects_name(f"{name}-edits", part)] = part_file(workspace.intake(name), part, REJECTS)
        for view in source.views.chosen():
            table = table_name(name, view)
            tables[table] = Table(
                source=name,
                view=view,
                language=source.language,
                tasks=[task for task in recipe.switches if task in source.switches_on(view)],
                context=source.views.document.context if source.views.document and view == "document" else 0,
                tokenised=source.stays_tokenised,
                synthetic=source.corrupt is not None,
                aligned=FORMATS[source.format].aligned and source.corrupt is None,
                splits={
                    split: _split(table, published[table, split], len(own)) for split, own in intakes.items()
                },
            )
    manifest = Manifest(
        build_key=provenance.key,
        recipe=recipe.model_dump(mode="json", exclude_none=True),
        switches=recipe.switches,
        versions=versions(),
        resources=[
            provenance.files[File.at(locate(path)).name]
            for x in recipe.sources.values()
            for path in x.resources
        ],
        bounds=[
            provenance.files[file.name] for own in provenance.inputs.values() for file in own.bounds.values()
        ],
        downloads=list(
            {
                x.name: provenance.files[x.name] for own in provenance.inputs.values() for x in own.downloads
            }.values()
        ),
        missing=missing,
        sources=sources,
        tables=tables,
        rejects=list(rejects),
    )
    return manifest, shards | rejects


def _rejects_name(subject: str, part: Part) -> str:
    return part_file(Path("rejects", subject), part, ".jsonl").as_posix()


def _split(table: str, parts: Sequence[Published], expected: int) -> TableSplit:
    counts = _total(part.counts for part in parts)
    read, *outcomes = counts.totals()
    if len(parts) != expected or read != sum(outcomes):
        raise RuntimeError(f"{table}: rows went missing; {len(parts)} of {expected} parts, {counts}")
    shards = [shard for part in parts for shard in part.shards]
    return TableSplit(counts=counts, notes=_add(part.notes for part in parts), shards=shards)


def _total(counts: Iterable[Counts]) -> Counts:
    parts = list(counts)
    return Counts(
        read=sum(part.read for part in parts),
        kept=sum(part.kept for part in parts),
        skipped=_add(part.skipped for part in parts),
        rejected=_add(part.rejected for part in parts),
    )


def _add(tallies: Iterable[Mapping[str, int]]) -> dict[str, int]:
    return dict(sorted(sum(map(Counter, tallies), Counter[str]()).items()))
