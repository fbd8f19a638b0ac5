"""`redraft demo`."""

from pathlib import Path
from typing import Annotated

import typer

from redraft.cli.build import run_build
from redraft.cli.evaluate import print_evaluation
from redraft.cli.train import run_train

# Each language's name, and the table of its sample to correct and score.
LANGUAGES = {"en": ("English", "essays-document"), "ja": ("Japanese", "revisions-whole")}
_SHOWN = 2


def demo(
    out: Annotated[Path, typer.Option(help="The folder for the corpus and the models.")] = Path("out/demo"),
) -> None:
    """Build, train, correct and score, on the bundled sample."""
    from redraft.cli.diff import format_diff
    from redraft.scoring.tables import TableTest
    from redraft.training import Corrector
    from redraft.training.evaluation import evaluate

    typer.echo("Building a corpus from the bundled, model-written sample")
    corpus = run_build("demo", out / "corpus")
    for code, (language, _) in LANGUAGES.items():
        typer.echo(f"\nTraining a toy {language} model")
        run_train(f"demo-{code}", out / "corpus", out / code, overwrite=True)
    for code, (language, table) in LANGUAGES.items():
        typer.echo(f"\nThe toy {language} model on texts that it has not seen")
        texts = TableTest(corpus, table, "test").texts[:_SHOWN]
        for correction in Corrector(out / code).correct_all(texts):
            typer.echo(format_diff(correction.source, correction.edits))
        typer.echo()
        metric = "m2" if code == "en" else "char-f"  # ERRANT would need a download
        print_evaluation(
            evaluate({f"toy {language} model": out / code}, corpus, table, "test", metrics=[metric])
        )
    typer.echo(
        "These models are toys: a few dozen texts show that every step works, but cannot teach a model to "
        "correct.\nTo train on real data, see docs/training.md."
    )
