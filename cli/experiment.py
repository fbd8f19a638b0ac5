"""`redraft experiment`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

from redraft.cli.evaluate import print_evaluation
from redraft.cli.options import Assignments, CorpusFolder
from redraft.cli.progress import progress_bars
from redraft.cli.train import run_train


def experiment(
    plan: Annotated[
        str, typer.Argument(metavar="EXPERIMENT", help="A YAML file, or the name of a bundled one.")
    ],
    corpus: CorpusFolder,
    out: Annotated[Path, typer.Option(help="The folder for the runs and the results.")],
    assignments: Assignments = None,
) -> None:
    """Train a set of systems and compare them. The same command resumes it."""
    from redraft.cli.scores import print_table
    from redraft.corpora.atomic import write_bytes
    from redraft.corpora.places import locate
    from redraft.corpora.settings import parse_overrides
    from redraft.reports import write_evaluation_page
    from redraft.training.experiment import run_experiment

    def fit(recipe: str, opened: Any, folder: Any, values: dict[str, Any]) -> None:
        typer.secho(f"\nSystem {folder.name}", bold=True)
        run_train(recipe, opened, folder, values)

    with progress_bars() as progress:
        results = run_experiment(
            plan, corpus, out, parse_overrides(assignments or ()), fit=fit, progress=progress
        )
    folder = locate(out)
    write_bytes(folder / "results.json", json.dumps(results.to_dict(), indent=1).encode())
    for name, evaluation in results.tests.items():
        write_evaluation_page(evaluation, folder / f"{name}.html")
        evaluation.write_outputs(folder / f"{name}.outputs")
    for name, evaluation in results.tests.items():
        typer.secho(f"\nTest {name}: {evaluation.table}, {evaluation.split}", bold=True)
        print_evaluation(evaluation)
    print_table(
        ["system", "minutes of training"], [[name, f"{x / 60:.1f}"] for name, x in results.seconds.items()]
    )
    typer.echo(f"The runs, results.json, and each test's page and outputs are in {folder}.")
