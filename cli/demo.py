"""`redraft demo`."""

from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from redraft.cli.build import run_build
from redraft.cli.train import run_train

LANGUAGES = {"en": "English", "ja": "Japanese"}


def demo(
    out: Annotated[Path, typer.Option(help="The folder for the corpus and the models.")] = Path("out/demo"),
) -> None:
    """Build a corpus from the bundled sample, and train two toy models on it."""
    import_module("redraft.training")  # a missing extra should stop the demo before the build, not after it

    typer.echo("Building a corpus from the bundled, model-written sample")
    corpus = run_build("demo", out / "corpus")
    for code, language in LANGUAGES.items():
        typer.echo(f"\nTraining a toy {language} model")
        run_train(f"demo-{code}", corpus.path, out / code, overwrite=True)
    typer.echo(
        "\nThese models are toys: a few dozen texts show that training works, but cannot teach a model to "
        "correct.\nTo train on real data, see docs/training.md."
    )
