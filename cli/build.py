"""`redraft build`."""

import signal
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from redraft.cli.options import Assignments, Workers
from redraft.cli.progress import progress_bars

if TYPE_CHECKING:
    from redraft.corpora.corpus import Corpus


def build(
    recipe: Annotated[str, typer.Argument(help="A YAML file, or the name of a bundled recipe.")],
    out: Annotated[Path, typer.Option(help="The corpus folder to write.")],
    beam_options: Annotated[list[str] | None, typer.Argument(help="Beam options, after `--`.")] = None,
    workers: Workers = None,
    assignments: Assignments = None,
    only: Annotated[
        str | None, typer.Option(metavar="SOURCE", help="Only read this source, for a later build to finish.")
    ] = None,
    list_sources: Annotated[
        bool, typer.Option("--list-sources", help="Only print the sources' names.")
    ] = False,
) -> None:
    """Turn raw text and learner corpora into Parquet shards."""
    if beam_options and not beam_options[0].startswith("--"):
        raise typer.BadParameter(
            f"{beam_options[0]!r} is no Beam option; give one recipe, and --out for the folder."
        )
    from redraft import pipelines
    from redraft.corpora.settings import parse_overrides
    from redraft.pipelines.runners import DryRun

    # So that workers and cluster jobs are ended too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    overrides = parse_overrides(assignments or ())
    try:
        if list_sources:
            typer.echo("\n".join(pipelines.Recipe.load(recipe, overrides).given().sources))
        elif only is None:
            run_build(recipe, out, workers, overrides, beam_options or ())
        else:
            with progress_bars() as progress:
                read = pipelines.extract_source(
                    recipe, out, only, workers, overrides, beam_options or (), progress
                )
            for split, found in read.items():
                typer.echo(f"{only} {split}: {found.documents.read:,} records read")
    except DryRun as outcome:
        typer.echo(outcome)
    except KeyboardInterrupt:
        typer.echo("Stopped. The same command goes on from here.", err=True)
        raise


def run_build(
    recipe: str,
    out: Path,
    workers: int | None = None,
    overrides: Mapping[str, Any] | None = None,
    beam_options: Sequence[str] = (),
) -> "Corpus":
    """Build with progress bars, and end with the table of counts."""
    from redraft import pipelines
    from redraft.cli.counts import print_counts

    with progress_bars() as progress:
        corpus = pipelines.build(recipe, out, workers, overrides, beam_options, progress)
    print_counts(corpus)
    return corpus
