"""`redraft train`."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from redraft.cli.options import Assignments, CorpusFolder
from redraft.cli.tune import describe_tuning

if TYPE_CHECKING:
    from redraft.corpora.corpus import Corpus
    from redraft.corpora.places import Location
    from redraft.training import Run
    from redraft.training.events import Event, StageEnded, StageStarted


def train(
    recipe: Annotated[str, typer.Argument(help="A YAML file, or the name of a bundled recipe.")],
    corpus: CorpusFolder,
    out: Annotated[Path, typer.Option(help="The run folder, for the log and the model.")],
    assignments: Assignments = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Start afresh, not resume.")] = False,
) -> None:
    """Train a model on a corpus. The same command resumes an interrupted run."""
    from redraft.corpora.settings import parse_overrides

    run_train(recipe, corpus, out, parse_overrides(assignments or []), overwrite=overwrite)


def run_train(
    recipe: str,
    corpus: "Path | Corpus",
    out: "Location",
    overrides: Mapping[str, Any] | None = None,
    *,
    overwrite: bool = False,
) -> "Run":
    """Train with a progress bar, and print each validation loss."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    from redraft import training
    from redraft.training.events import Preparing, StageEnded, StageStarted, Stepped, Tuned, Validated

    console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
    progress = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[figures]}"),
        TimeRemainingColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal or os.environ.get("RANK", "0") != "0",
    )
    bar = progress.add_task("starting", total=None, figures="")

    def show(event: "Event") -> None:
        match event:
            case Preparing():
                progress.update(bar, description=event.task)
            case StageStarted():
                console.print(_describe(event))
                progress.reset(bar, description=event.stage, total=1, figures="")
            case Stepped():
                figures = f"step {event.step:,}  loss {event.loss:.3f}  {event.tokens / event.seconds:,.0f} tokens/s"
                progress.update(bar, completed=event.spent, figures=figures)
            case Validated():
                score = "" if event.score is None else f"  score {event.score:.4f}"
                console.print(f"  step {event.step:>6,}  validation loss {event.loss:.3f}{score}")
            case Tuned():
                console.print(describe_tuning(event))
            case StageEnded():
                console.print(_conclude(event))

    with progress:
        run = training.train(recipe, corpus, out, overrides, overwrite=overwrite, report=show)
    parameters = sum(parameter.numel() for parameter in run.model.network.parameters())
    if os.environ.get("RANK", "0") == "0":
        console.print(f"The model, of {parameters:,} parameters, is in {run.path}")
    return run


def _describe(stage: "StageStarted") -> str:
    validation = (
        f"{stage.validation_examples:,} for validation" if stage.validation_examples else "no validation"
    )
    line = f"Stage {stage.stage}: {stage.examples:,} training examples, {validation}"
    line += f", at most {stage.steps:,} steps" if stage.steps else ""
    line += f"; resuming after step {stage.step:,}" if stage.step else ""
    if stage.too_long or stage.validation_too_long:
        line += (
            f"\n  left out as longer than model.max_length: {stage.too_long:,} training and "
            f"{stage.validation_too_long:,} validation examples"
        )
    return line


def _conclude(stage: "StageEnded") -> str:
    ending = "stopped early" if stage.stopped_early else "ended"
    steps = ", ".join(map(str, stage.kept))
    kept = f"the mean of steps {steps}" if len(stage.kept) > 1 else f"step {steps}"
    loss = "" if stage.loss is None else f", with validation loss {stage.loss:.3f}"
    return f"  {ending} at step {stage.step:,}; keeping {kept}{loss}"
