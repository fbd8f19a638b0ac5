"""From the receipts of a build to its manifest."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path

from redraft.corpora.formats import FORMATS
from redraft.corpora.formats.files import sha256
from redraft.corpora.manifest import Counts, InputFile, Manifest, SourceSplit, Table, TableSplit
from redraft.pipelines.chunks import Chunk
from redraft.pipelines.intake import Intake, check_files
from redraft.pipelines.recipe import Recipe, table_name
from redraft.pipelines.workspace import Workspace, load_receipts

_TOOLS = ("redraft", "apache-beam", "pyarrow", "spacy", "fugashi", "unidic-lite", "rapidfuzz")


def summarise_sources(
    recipe: Recipe, chunks: Sequence[Chunk], workspace: Workspace
) -> dict[str, dict[str, SourceSplit]]:
    """What was read of each source. It fails if a file proved unusable."""
    sources: dict[str, dict[str, SourceSplit]] = {name: {} for name in recipe.sources}
    for name, source in recipe.sources.items():
        for split in source.files:
            own = [chunk for chunk in chunks if (chunk.source, chunk.split) == (name, split)]
            paths = list(dict.fromkeys(piece.path for chunk in own for piece in chunk.pieces))
            intakes = list(load_receipts(Intake, workspace.intake(name), split))
            if {intake.part.chunk for intake in intakes} != {chunk.number for chunk in own}:
                raise RuntimeError(f"the runner finished without reading all of {name}, {split}")
            check_files(paths, intakes, source.format, FORMATS[source.format].read_together)
            sources[name][split] = SourceSplit(
                files=[_describe(path) for path in paths],
                documents=_total(intake.documents for intake in intakes),
                edits=_total(intake.edits for intake in intakes),
            )
    return sources


def summarise(recipe: Recipe, sources: dict[str, dict[str, SourceSplit]], workspace: Workspace) -> Manifest:
    tables = {}
    for name, source in recipe.sources.items():
        parts = {
            split: len(list(load_receipts(Intake, workspace.intake(name), split))) for split in source.files
        }
        for view in source.views.chosen():
            table = table_name(name, view)
            tables[table] = Table(
                source=name,
                view=view,
                language=source.language,
                tasks=[task for task in recipe.switches if task in source.switches_on(view)],
                context=source.views.document.context if source.views.document and view == "document" else 0,
                splits={
                    split: _split(workspace.published(table), split, parts[split]) for split in source.files
                },
            )
    rejects = sorted(workspace.corpus.glob("rejects/*/*/*.jsonl"))
    lexicons = [s.views.ci.lexicon for s in recipe.sources.values() if s.views.ci and s.views.ci.lexicon]
    return Manifest(
        recipe=recipe.model_dump(mode="json", exclude_none=True),
        switches=recipe.switches,
        versions={tool: version(tool) for tool in _TOOLS},
        lexicons=[_describe(path) for path in lexicons],
        sources=sources,
        tables=tables,
        rejects=[path.relative_to(workspace.corpus).as_posix() for path in rejects],
    )


def _describe(path: Path) -> InputFile:
    return InputFile(path=str(path), size=path.stat().st_size, sha256=sha256(path))


def _split(folder: Path, split: str, expected: int) -> TableSplit:
    parts = list(load_receipts(TableSplit, folder, split))
    counts = _total(part.counts for part in parts)
    read, *outcomes = counts.totals()
    if len(parts) != expected or read != sum(outcomes):
        raise RuntimeError(
            f"{folder.name}, {split}: rows went missing; {len(parts)} of {expected} parts, {counts}"
        )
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
