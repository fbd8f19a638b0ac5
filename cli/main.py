"""The commands. Each imports its work when it runs, so that `--help` answers at once."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from redraft.cli.build import build
from redraft.cli.correct import correct
from redraft.cli.demo import demo
from redraft.cli.evaluate import evaluate
from redraft.cli.experiment import experiment
from redraft.cli.export import export
from redraft.cli.init import init
from redraft.cli.inspect import inspect
from redraft.cli.learn_errors import learn_errors
from redraft.cli.score import score
from redraft.cli.train import train
from redraft.cli.tune import tune
from redraft.corpora.errors import RedraftError
from redraft.corpora.process import tune_for_text

EXTRAS = dict.fromkeys(["torch", "tokenizers", "safetensors", "tensorboard"], "train")
_TEXT_ONLY = {"build", "export", "inspect", "learn-errors", "score"}
# Their errors, such as missing credentials or a failed job, are the user's to mend.
_CLOUD_LIBRARIES = ("aiohttp", "apache_beam.runners.dataflow", "botocore", "gcsfs", "google.")

app = typer.Typer(
    help="Build corpora for document-level correction and revision, train models, correct text, and score.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (
    init,
    build,
    inspect,
    export,
    learn_errors,
    train,
    tune,
    correct,
    evaluate,
    experiment,
    score,
    demo,
):
    app.command()(command)


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        typer.echo(f"redraft {version('redraft')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print it and stop.")
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a terminal that has no Japanese
    atexit.register(gc.freeze)  # or Python would search every library's objects for cycles as it ends
    if _TEXT_ONLY.intersection(sys.argv[1:2]):
        tune_for_text()
    try:
        app()
    except RedraftError as error:
        sys.exit(f"error: {error}")
    except OSError as error:
        if error.filename and error.strerror:
            sys.exit(f"error: {error.filename}: {error.strerror}.")
        # A bucket's library gives the bare path, and leaves the cause to the error's class.
        bare = not error.strerror and type(error) is not OSError
        sys.exit(f"error: {type(error).__name__}: {error}" if bare else f"error: {error}")
    except ModuleNotFoundError as error:
        if error.name not in EXTRAS:
            raise
        sys.exit(
            f"error: {error.name} is missing. In Redraft's clone, run: pip install '.[{EXTRAS[error.name]}]'"
        )
    except Exception as error:
        if not type(error).__module__.startswith(_CLOUD_LIBRARIES):
            raise
        sys.exit(f"error: {type(error).__name__}: {error}")
