"""`redraft evaluate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from redraft.cli.options import (
    AsJson,
    Beam,
    CorpusFolder,
    Device,
    Html,
    KeepBias,
    MinConfidence,
    Precision,
    Tasks,
    Workers,
    split_tasks,
)
from redraft.cli.progress import progress_bars

if TYPE_CHECKING:
    from redraft.training.evaluation import Evaluation


def evaluate(
    models: Annotated[
        list[Path], typer.Argument(help="Run or model folders. Each is compared with the first.")
    ],
    corpus: CorpusFolder,
    table: Annotated[str, typer.Option(help="Such as wi-document.")],
    split: Annotated[str, typer.Option()],
    metric: Annotated[list[str] | None, typer.Option(help="Repeatable.", show_default="the table's")] = None,
    context: Annotated[
        list[str] | None,
        typer.Option(metavar="given|shuffled|none", help="Repeat it to compare.", show_default="given"),
    ] = None,
    tasks: Tasks = None,
    beam: Beam = 1,
    keep_bias: KeepBias = None,
    min_confidence: MinConfidence = None,
    rows: Annotated[int | None, typer.Option(min=1, help="Take only about so many.")] = None,
    precision: Precision = "auto",
    device: Device = "auto",
    workers: Workers = None,
    as_json: AsJson = False,
    html: Html = None,
    outputs: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="Also write the corrected texts.")
    ] = None,
) -> None:
    """Correct a table with each model, and score by document and by sentence."""
    from redraft.training import evaluation

    contexts: Any = context or ["given"]  # `evaluate` checks the names
    with progress_bars() as progress:
        found = evaluation.evaluate(
            models,
            corpus,
            table,
            split,
            metrics=metric,
            contexts=contexts,
            tasks=split_tasks(tasks),
            beam=beam,
            keep_bias=keep_bias,
            min_confidence=min_confidence,
            rows=rows,
            precision=precision,
            device=device,
            workers=workers,
            progress=progress,
        )
    if outputs:
        found.write_outputs(outputs)
    if as_json:
        typer.echo(json.dumps(found.to_dict()))
    else:
        print_evaluation(found)
    if html:
        from redraft.reports import write_evaluation_page

        typer.echo(f"The report is in {write_evaluation_page(found, html)}.", err=as_json)


def print_evaluation(evaluation: "Evaluation") -> None:
    from redraft.cli.scores import print_report

    if evaluation.test.table.synthetic:
        typer.echo(
            f"The errors of {evaluation.table} are synthetic, so these scores say little about real text.\n"
        )
    for report in evaluation.reports:
        print_report(report, title=f"{report.metric} by {report.settings['by']}")
    for name, how in filter(lambda system: system[1], evaluation.systems.items()):
        settings = " ".join(f"{key}={value}" for key, value in how.items() if key not in ("tasks", "flagged"))
        flagged = "".join(
            f"\n  {count:,} left unchanged: {reason}" for reason, count in how["flagged"].items()
        )
        typer.echo(f"{name}: tasks={','.join(how['tasks'])} {settings}{flagged}")
    typer.echo(" ".join(f"{tool}={version}" for tool, version in evaluation.versions.items()) + "\n")
