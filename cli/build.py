"""`redraft build`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from redraft.cli.options import Assignments, Workers
from redraft.cli.progress import progress_bars

if TYPE_CHECKING:
    from redraft.corpora.manifest import Corpus


def build(
    recipe: Annotated[str, typer.Argument(help="A YAML file, or the name of a bundled recipe.")],
    out: Annotated[Path, typer.Option(help="The corpus folder to write.")],
    beam_options: Annotated[list[str] | None, typer.Argument(help="Beam options, after `--`.")] = None,
    workers: Workers = None,
    assignments: Assignments = None,
) -> None:
    """Turn raw text and learner corpora into Parquet shards."""
    if beam_options and not beam_options[0].startswith("--"):
        raise typer.BadParameter(
            f"{beam_options[0]!r} is no Beam option; give one recipe, and --out for the folder."
        )
    run_build(recipe, out, workers, assignments or (), beam_options or ())


def run_build(
    recipe: str,
    out: Path,
    workers: int | None = None,
    assignments: Sequence[str] = (),
    beam_options: Sequence[str] = (),
) -> "Corpus":
    """Build with progress bars, and end with the table of counts."""
    from redraft import pipelines
    from redraft.cli.counts import print_counts
    from redraft.corpora.settings import parse_overrides

    with progress_bars() as progress:
        corpus = pipelines.build(recipe, out, workers, parse_overrides(assignments), beam_options, progress)
    print_counts(corpus)
    return corpus
