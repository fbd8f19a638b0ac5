"""The build: extract, select and publish, then the manifest."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from redraft.corpora.atomic import write_bytes
from redraft.corpora.errors import RedraftError
from redraft.corpora.manifest import MANIFEST, Corpus
from redraft.corpora.workers import count_workers
from redraft.pipelines.chunks import Chunk, plan_chunks
from redraft.pipelines.extract import extract
from redraft.pipelines.folder import claim, commit
from redraft.pipelines.provenance import Provenance
from redraft.pipelines.publish import is_published, publish
from redraft.pipelines.recipe import Recipe
from redraft.pipelines.runners import start_runner
from redraft.pipelines.select import select
from redraft.pipelines.summary import summarise, summarise_sources
from redraft.pipelines.workspace import Workspace

Progress = Callable[[str, int, int], None]  # the job, how much of it is done, and of how much

_BYTES_PER_WORKER = 2 << 20  # less is done before another process has started


def build(
    recipe: str | Path | Recipe,
    out: str | Path,
    workers: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    beam_options: Sequence[str] = (),
    progress: Progress = lambda job, done, total: None,
) -> Corpus:
    """Build the corpus that `recipe` describes into the folder `out`, reusing what an earlier build did there.

    `recipe` is a YAML file, the name of a bundled recipe, or a `Recipe`; `overrides` replaces a file's values
    by dotted key. The work goes to `workers` processes (default: one a core), or where `beam_options` say.
    """
    if isinstance(recipe, Recipe) and overrides:
        raise RedraftError("overrides apply to a recipe file, not to a Recipe.")
    plan = recipe.relative_to(Path.cwd()) if isinstance(recipe, Recipe) else Recipe.load(recipe, overrides)
    for source in plan.sources.values():
        if source.views.ci:
            source.views.ci.load_lexicon(
                source.language
            )  # a mistake in it should show before the work starts
    folder = Path(out).absolute()
    with claim(folder) as private:
        provenance = Provenance.of(plan, private / "hashes")
        if (
            (folder / MANIFEST).exists()
            and (old := Corpus.open(out)).manifest.build_key == provenance.key
            and not old.verify()
        ):
            return old
        workspace = Workspace(private, provenance.source_keys)
        chunks = [chunk for name, source in plan.sources.items() for chunk in plan_chunks(name, source)]
        workers = min(
            count_workers(workers, sum(chunk.size for chunk in chunks), _BYTES_PER_WORKER), len(chunks)
        )

        def mark_done(share: Sequence[Chunk]) -> None:
            for chunk in share:
                write_bytes(workspace.done_marker(chunk), b"")

        with start_runner(workers, beam_options, progress) as runner:
            unread = [chunk for chunk in chunks if not workspace.done_marker(chunk).exists()]
            runner.run("extract", partial(extract, recipe=plan, workspace=workspace), unread, mark_done)
            sources = summarise_sources(plan, chunks, provenance, workspace)

            runner.run("select", partial(select, workspace=workspace), [plan])

            parts = workspace.staged_parts(plan)
            roots = {
                (c.source, split): c.root
                for c in chunks
                for split in plan.sources[c.source].splits_of(c.split)
            }
            changed = [staged for staged in parts if not is_published(staged, workspace)]
            runner.run("publish", partial(publish, workspace=workspace, roots=roots), changed)
        commit(folder, *summarise(plan, sources, parts, provenance, workspace))
        workspace.prune(parts)
    return Corpus.open(out)
