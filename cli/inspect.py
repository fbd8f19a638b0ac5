"""`redraft inspect`."""

from pathlib import Path
from typing import Annotated

import typer

from redraft.corpora.errors import RedraftError


def inspect(
    corpus: Annotated[Path, typer.Argument(help="A folder that `redraft build` wrote.")],
    verify: Annotated[bool, typer.Option("--verify", help="Check the shards against the manifest.")] = False,
) -> None:
    """Show where a corpus's rows went."""
    from redraft.cli.counts import print_counts
    from redraft.corpora.manifest import Corpus

    opened = Corpus.open(corpus)
    print_counts(opened)
    if verify:
        if faults := opened.verify():
            raise RedraftError("\n".join([f"{corpus} differs from its manifest:", *faults]))
        typer.echo(f"All {len(opened.manifest.shards()):,} shards match the manifest.")
