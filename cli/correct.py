"""`redraft correct`."""

import json
import sys
from contextlib import nullcontext
from io import BufferedReader
from pathlib import Path
from typing import Annotated, Literal, cast

import typer

from redraft.cli.options import Beam, Device, KeepBias, MinConfidence, Precision, Tasks, split_tasks


def correct(
    model: Annotated[Path, typer.Argument(help="A run folder or a model folder.")],
    file: Annotated[
        Path | None, typer.Argument(help="Text or JSON Lines.", show_default="standard input")
    ] = None,
    tasks: Tasks = None,
    beam: Beam = 1,
    format: Annotated[
        Literal["text", "jsonl", "diff"] | None,
        typer.Option(help="Of the output.", show_default="the input's"),
    ] = None,
    layout: Annotated[
        Literal["text", "lines", "jsonl"] | None,
        typer.Option(
            "--input", help="One document, one a line, or one a record.", show_default="by extension"
        ),
    ] = None,
    field: Annotated[str, typer.Option(help="The text's field in JSON Lines.")] = "text",
    keep_bias: KeepBias = None,
    min_confidence: MinConfidence = None,
    precision: Precision = "auto",
    device: Device = "auto",
) -> None:
    """Correct raw text. All that is not corrected is kept byte for byte."""
    from redraft.cli.diff import format_diff
    from redraft.corpora.lines import as_text
    from redraft.corpora.places import locate, open_bytes
    from redraft.training import Corrector
    from redraft.training.correcting.files import correct_file, layout_of

    name = "standard input" if file in (None, Path("-")) else str(locate(str(file)))
    layout = layout or layout_of(name)
    format = format or ("jsonl" if layout == "jsonl" else "text")
    out = sys.stdout.buffer
    with (
        nullcontext(sys.stdin.buffer)
        if file is None or file == Path("-")
        else open_bytes(locate(file)) as stream
    ):
        text = as_text(cast(BufferedReader, stream), newline="")
        corrector = Corrector(model, split_tasks(tasks), beam, keep_bias, precision, device, min_confidence)
        for found in correct_file(corrector, text, name, layout, field):
            correction, ending = found.correction, "\n" if layout == "jsonl" else ""
            if format == "jsonl":
                out.write(json.dumps(found.to_dict(), ensure_ascii=False).encode() + b"\n")
            elif format == "diff":
                typer.echo(format_diff(correction.source, correction.edits) + ending, nl=False)
            else:
                out.write((correction.text + ending).encode("utf-8" if layout == "jsonl" else text.encoding))
            out.flush()
            for line, reason in found.flagged_lines():
                typer.echo(f"{name}, line {line}: left unchanged: {reason}", err=True)
