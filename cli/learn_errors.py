"""`redraft learn-errors`."""

from pathlib import Path
from typing import Annotated

import typer


def learn_errors(
    corpus: Annotated[Path, typer.Argument(help="A folder that `redraft build` wrote.")],
    table: Annotated[str, typer.Argument(help="Of English learners, such as wi-sentence.")],
    out: Annotated[Path, typer.Option(help="The file to write, for a source's `corrupt.learned`.")],
) -> None:
    """Learn which errors a table's training rows have, and how often."""
    from redraft.corpora.corruption.learned import LearnedErrors
    from redraft.corpora.places import locate

    learned = LearnedErrors.learn(corpus, table)
    learned.save(path := locate(out))
    typer.echo(f"Wrote the errors of {len(learned.phrases):,} words and phrases to {path}")
