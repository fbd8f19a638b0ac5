"""`redraft export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from redraft.cli.options import Workers


def export(
    corpus: Annotated[Path, typer.Argument(help="A folder that `redraft build` wrote.")],
    table: Annotated[str, typer.Argument(help="Such as wi-whole.")],
    split: Annotated[str, typer.Option()],
    format: Annotated[Literal["m2", "parallel", "jsonl"], typer.Option(case_sensitive=False)],
    out: Annotated[Path, typer.Option(help="A file, or for parallel a folder.")],
    level: Annotated[
        Literal["sentence", "document"] | None, typer.Option(help="What a segment is.", show_default="a row")
    ] = None,
    types: Annotated[
        Literal["errant", "table"] | None,
        typer.Option(help="Of M2's edits.", show_default="errant in English"),
    ] = None,
    tokenise: Annotated[bool, typer.Option("--tokenise", help="Cut parallel text as M2 is cut.")] = False,
    workers: Workers = None,
) -> None:
    """Write a table as M2, parallel text or JSON Lines."""
    from redraft.scoring.export import export as write

    done = write(
        corpus, table, split, format, out, level=level, types=types, tokenise=tokenise, workers=workers
    )
    kind = "synthetic segments" if done.synthetic else "segments"
    typer.echo(f"Wrote {done.segments:,} {kind} to {', '.join(map(str, sorted(done.files)))}")
