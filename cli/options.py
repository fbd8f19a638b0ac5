"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Assignments = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Replace a recipe value, by dotted key. Repeatable."),
]
Workers = Annotated[int | None, typer.Option(min=1, help="Processes to use.", show_default="all cores")]
CorpusFolder = Annotated[Path, typer.Option("--corpus", help="A folder that `redraft build` wrote.")]
Tasks = Annotated[str | None, typer.Option(metavar="gec,ci", help="The switches to turn on.")]
Beam = Annotated[int, typer.Option(help="1 is greedy, and by far the fastest.")]
KeepBias = Annotated[float | None, typer.Option(help="More means fewer edits.", show_default="the model's")]
MinConfidence = Annotated[
    float | None, typer.Option(help="Withdraw less probable edits.", show_default="the model's")
]
Precision = Annotated[Literal["auto", "float32", "bfloat16", "int8"], typer.Option()]
Device = Annotated[Literal["auto", "cpu", "cuda"], typer.Option()]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a self-contained page.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def split_tasks(tasks: str | None) -> list[str] | None:
    return None if tasks is None else [task.strip() for task in tasks.split(",") if task.strip()]
