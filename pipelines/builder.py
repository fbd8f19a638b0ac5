"""The build: extract, select and publish, then the manifest."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from redraft.corpora.corpus import Corpus
from redraft.corpora.corruption.learned import LearnedErrors
from redraft.corpora.errors import RedraftError, unknown
from redraft.corpora.languages import english
from redraft.corpora.languages.lexicon import Lexicon
from redraft.corpora.manifest import MANIFEST, SourceSplit
from redraft.corpora.places import Location, at_once, locate
from redraft.corpora.progress import Progress, unwatched
from redraft.corpora.workers import count_workers
from redraft.pipelines.chunks import Chunk, plan_chunks
from redraft.pipelines.extract import extract
from redraft.pipelines.folder import PRIVATE, claim, commit, is_intact
from redraft.pipelines.provenance import Provenance
from redraft.pipelines.publish import Publication, publish
from redraft.pipelines.recipe import Recipe
from redraft.pipelines.runners import Runner, is_dataflow, is_dry_run, start_runner
from redraft.pipelines.select import select
from redraft.pipelines.summary import summarise, summarise_sources
from redraft.pipelines.workspace import Workspace

_BYTES_PER_WORKER = 2 << 20  # less is done before another process has started


def build(
    recipe: str | Path | Recipe,
    out: str | Location,
    workers: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    beam_options: Sequence[str] = (),
    progress: Progress = unwatched,
) -> Corpus:
    """Build the corpus that `recipe` describes into the folder `out`, reusing what an earlier build did there.

    `recipe` is a YAML file, the name of a bundled recipe, or a `Recipe`; `overrides` replaces a file's values
    by dotted key. The work goes to `workers` processes (default: one a core), or where `beam_options` say.
    """
    whole, folder = _load(recipe, overrides), _folder(out, beam_options)
    plan = whole.given()
    missing = [name for name in whole.sources if name not in plan.sources]
    with claim(folder) as check_lock:
        provenance = Provenance.of(plan, folder / PRIVATE, progress)
        if (folder / MANIFEST).exists() and not is_dry_run(beam_options):
            old = Corpus.open(out)
            if (old.manifest.build_key, old.manifest.missing) == (provenance.key, missing) and is_intact(old):
                return old
        workspace = Workspace(folder / PRIVATE, provenance.source_keys, provenance.key)
        with _extracted(plan, provenance, workspace, workers, beam_options, progress) as (runner, sources):
            runner.run("select", partial(select, workspace=workspace), [plan])
            parts = at_once(partial(Publication.of, workspace=workspace), workspace.staged_parts(plan))
            done = at_once(Publication.is_done, parts)
            changed = [part for part, is_done in zip(parts, done, strict=True) if not is_done]
            runner.run("publish", partial(publish, workspace=workspace), changed)
        manifest, stored = summarise(plan, missing, sources, parts, provenance, workspace)
        check_lock()
        commit(folder, manifest, stored)
        workspace.prune({part.stem for part in parts})
    return Corpus.open(out)


def extract_source(
    recipe: str | Path | Recipe,
    out: str | Location,
    source: str,
    workers: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    beam_options: Sequence[str] = (),
    progress: Progress = unwatched,
) -> dict[str, SourceSplit]:
    """Do one source's share of `build` beforehand, beside those of others. Returns what was read, by split."""
    plan, folder = _load(recipe, overrides).given(), _folder(out, beam_options)
    if source not in plan.sources:
        raise RedraftError(unknown("source", source, plan.sources))
    plan = plan.model_copy(update={"sources": {source: plan.sources[source]}})
    provenance = Provenance.of(plan, folder / PRIVATE, progress)
    workspace = Workspace(folder / PRIVATE, provenance.source_keys, provenance.key)
    with (
        workspace.extracting(provenance.source_keys[source]),
        _extracted(plan, provenance, workspace, workers, beam_options, progress) as (_, sources),
    ):
        return sources[source]


def _load(recipe: str | Path | Recipe, overrides: Mapping[str, Any] | None) -> Recipe:
    if isinstance(recipe, Recipe) and overrides:
        raise RedraftError("overrides apply to a recipe file, not to a Recipe.")
    plan = recipe.relative_to(Path.cwd()) if isinstance(recipe, Recipe) else Recipe.load(recipe, overrides)
    for source in plan.sources.values():
        if source.views.ci:  # a mistake in a lexicon should show before the work starts
            Lexicon.choose(source.views.ci.lexicon, source.language)
        if source.corrupt and source.corrupt.learned:
            LearnedErrors.load(locate(source.corrupt.learned))
        if source.needs_tagger:
            english.require_model("Making English errors")
    return plan


def _folder(out: str | Location, beam_options: Sequence[str]) -> Location:
    folder = locate(out).absolute()
    if isinstance(folder, Path) and beam_options and is_dataflow(beam_options):
        raise RedraftError(f"{out}: Dataflow's workers cannot write to this machine. Give --out under gs://.")
    return folder


@contextmanager
def _extracted(
    plan: Recipe,
    provenance: Provenance,
    workspace: Workspace,
    workers: int | None,
    beam_options: Sequence[str],
    progress: Progress,
) -> Iterator[tuple[Runner, dict[str, dict[str, SourceSplit]]]]:
    """Start a runner, and extract the chunks that no earlier build did. Gives it, and what was read."""
    chunks = [
        chunk
        for name, source in plan.sources.items()
        for chunk in plan_chunks(name, source, provenance.inputs[name])
    ]
    unread: Sequence[Chunk] = workspace.unread(chunks)
    if beam_options:
        unread = workspace.within_reach(unread)
    workers = min(count_workers(workers, sum(chunk.size for chunk in chunks), _BYTES_PER_WORKER), len(chunks))

    def mark_read(share: Sequence[Chunk]) -> None:
        if edited := provenance.edited({piece.file.name for chunk in share for piece in chunk.pieces}):
            raise RedraftError(f"{edited[0]}: it changed while it was being read. Build again.")
        workspace.mark_read(share)

    try:
        with start_runner(workers, beam_options, progress) as runner:
            runner.run("extract", partial(extract, recipe=plan, workspace=workspace), unread, mark_read)
            yield runner, summarise_sources(plan, chunks, provenance, workspace)
    except Exception:
        for name, inputs in provenance.inputs.items():
            if provenance.edited({file.name for files in inputs.files.values() for file in files}):
                workspace.forget(provenance.source_keys[name])  # its rows are not those of the hashed files
        raise
