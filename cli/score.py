"""`redraft score`."""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from redraft.cli.options import AsJson, Workers


def score(
    metric: Annotated[
        Literal["errant", "m2", "gleu", "char-f", "c-f1"], typer.Argument(case_sensitive=False)
    ],
    hyp: Annotated[list[Path], typer.Option(help="A system's output. Repeat it to compare systems.")],
    ref: Annotated[list[Path], typer.Option(help="M2, or text with --src. Repeatable.")],
    src: Annotated[Path | None, typer.Option(help="The source, if the references are text.")] = None,
    raw: Annotated[bool, typer.Option("--raw", help="The text is not tokenised.")] = False,
    bounds: Annotated[Path | None, typer.Option(help="Each document's number of sentences.")] = None,
    by: Annotated[
        Literal["sentence", "document"] | None, typer.Option(help="With --bounds.", show_default="document")
    ] = None,
    mode: Annotated[
        Literal["correction", "typed-correction", "span-detection", "token-detection"],
        typer.Option(help="What errant compares."),
    ] = "correction",
    types: Annotated[
        Literal["operation", "main", "full"] | None, typer.Option(help="Also print scores by error type.")
    ] = None,
    beta: Annotated[float | None, typer.Option(help="Of the F-score.", show_default="0.5; c-f1: 1")] = None,
    unit: Annotated[
        Literal["word", "char"] | None, typer.Option(help="Of gleu.", show_default="char for Japanese")
    ] = None,
    language: Annotated[Literal["en", "ja"] | None, typer.Option(show_default="the source's")] = None,
    lexicon: Annotated[Path | None, typer.Option(help="Connectives for c-f1.")] = None,
    seed: Annotated[int, typer.Option(min=0, help="Of the bootstrap.")] = 0,
    workers: Workers = None,
    as_json: AsJson = False,
) -> None:
    """Score hypotheses as the official tools do, beside the unchanged source."""
    from redraft import scoring

    if types and metric in ("m2", "gleu"):
        raise typer.BadParameter(f"--types does not apply to {metric}.")
    names = [str(path) if path not in hyp[:i] else f"{path} ({i + 1})" for i, path in enumerate(hyp)]
    report = scoring.score(
        metric,
        dict(zip(names, hyp, strict=True)),
        ref,
        src,
        raw=raw,
        bounds=bounds,
        by=by,
        mode=mode,
        types=types or "main",
        beta=beta,
        unit=unit,
        language=language,
        lexicon=lexicon,
        seed=seed,
        workers=workers,
    )
    if as_json:
        typer.echo(json.dumps(report.to_dict()))
    else:
        from redraft.cli.scores import print_report, print_settings

        print_report(report, with_types=types is not None)
        print_settings(report)
