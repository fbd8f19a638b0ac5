"""`redraft init`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

import typer

from redraft.corpora.errors import RedraftError


def init(
    file: Annotated[Path, typer.Argument(help="The recipe to write.")] = Path("corpus.yaml"),
    bundled: Annotated[
        Literal["starter", "gec", "revision"], typer.Option("--from", help="The bundled recipe to copy.")
    ] = "starter",
) -> None:
    """Write a commented corpus recipe to start from."""
    from redraft.corpora.atomic import write_bytes
    from redraft.corpora.places import locate

    if (path := locate(file)).exists():
        raise RedraftError(f"{path}: exists already. Name another file.")
    room = find_spec("redraft.pipelines")  # importing it would load Beam
    assert room and room.origin
    write_bytes(path, (Path(room.origin).parent / "recipes" / f"{bundled}.yaml").read_bytes())
    typer.echo(f"Wrote {path}. Edit it, then run: redraft build {path} --out corpus")
