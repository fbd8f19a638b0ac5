"""`redraft tune`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from redraft.cli.options import CorpusFolder

if TYPE_CHECKING:
    from redraft.training.events import Tuned


def tune(
    model: Annotated[Path, typer.Argument(help="A run folder or a model folder.")],
    corpus: CorpusFolder,
    table: Annotated[str, typer.Option()],
    split: Annotated[str, typer.Option()] = "validation",
    rows: Annotated[int, typer.Option(min=1, help="About how many to decode.")] = 1000,
    metric: Annotated[str | None, typer.Option(show_default="an F-score that suits the table")] = None,
) -> None:
    """Tune how readily a model edits on other data, and store that with the model."""
    from redraft.training import tuning

    typer.echo(describe_tuning(tuning.tune(model, corpus, table, split, rows, metric)))


def describe_tuning(tuned: "Tuned") -> str:
    tried = ", ".join(f"{bias:g} ({least:g}): {score:.4f}" for bias, least, score in tuned.scores)
    return (
        f"Keep bias {tuned.keep_bias:g}, least confidence {tuned.min_confidence:g}. "
        f"Validation scores by bias (and its best confidence): {tried}"
    )
