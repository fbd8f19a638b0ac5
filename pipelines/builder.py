"""The build: extract, select and publish, then the manifest."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from redraft.corpora.errors import RedraftError
from redraft.corpora.manifest import Corpus
from redraft.corpora.workers import count_workers
from redraft.pipelines.chunks import plan_chunks
from redraft.pipelines.extract import extract
from redraft.pipelines.folder import claim, commit
from redraft.pipelines.publish import publish
from redraft.pipelines.recipe import Recipe, table_name
from redraft.pipelines.runners import start_runner
from redraft.pipelines.select import select
from redraft.pipelines.shards import Receipt
from redraft.pipelines.summary import summarise, summarise_sources
from redraft.pipelines.workspace import load_receipts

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
    """Build the corpus that `recipe` describes into the folder `out`.

    `recipe` is a YAML file, the name of a bundled recipe, or a `Recipe`; `overrides` replaces a file's values
    by dotted key. The work goes to `workers` processes (default: one a core), or where `beam_options` say.
    """
    if isinstance(recipe, Recipe) and overrides:
        raise RedraftError("overrides apply to a recipe file, not to a Recipe.")
    plan = recipe.relative_to(Path.cwd()) if isinstance(recipe, Recipe) else Recipe.load(recipe, overrides)
    chunks = [chunk for name, source in plan.sources.items() for chunk in plan_chunks(name, source)]
    for source in plan.sources.values():
        if source.views.ci:
            source.views.ci.load_lexicon(
                source.language
            )  # a mistake in it should show before the work starts
    workers = min(count_workers(workers, sum(chunk.size for chunk in chunks), _BYTES_PER_WORKER), len(chunks))

    folder = Path(out).absolute()
    with claim(folder) as workspace, start_runner(workers, beam_options) as runner:
        job = partial(extract, recipe=plan, workspace=workspace)
        runner.run(job, chunks, lambda: progress("extract", workspace.chunks_read(), len(chunks)))
        sources = summarise_sources(plan, chunks, workspace)

        runner.run(partial(select, workspace=workspace), [plan], lambda: progress("select", 0, 1))
        progress("select", 1, 1)

        parts = [
            (table_name(name, view), receipt)
            for name, source in plan.sources.items()
            for view in source.views.chosen()
            for split in source.files
            for receipt in load_receipts(Receipt, workspace.staged(table_name(name, view)), split)
        ]
        job_on_parts = partial(publish, workspace=workspace)
        runner.run(job_on_parts, parts, lambda: progress("publish", workspace.parts_published(), len(parts)))
        commit(folder, workspace, summarise(plan, sources, workspace))
    return Corpus.open(out)
