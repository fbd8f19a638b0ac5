"""`redraft correct`."""

import json
import sys
from contextlib import nullcontext
from io import BufferedReader
from pathlib import Path
from typing import Annotated, Literal, cast

import typer

from redraft.cli.options import Beam, Device, KeepBias, MinConfidence, Precision, Tasks, split_tasks
from redraft.cli.progress import progress_bars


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
    from redraft.corpora.progress import unwatched
    from redraft.training import Corrector
    from redraft.training.correcting.files import correct_file, layout_of

    name = "standard input" if file in (None, Path("-")) else str(locate(str(file)))
    layout = layout or layout_of(name)
    format = format or ("jsonl" if layout == "jsonl" else "text")
    terminal, out = sys.stdout, sys.stdout.buffer
    is_unseen = sys.stderr.isatty() and not terminal.isatty() and name != "standard input"
    with (
        nullcontext(sys.stdin.buffer)
        if file is None or file == Path("-")
        else open_bytes(locate(file)) as stream,
        progress_bars() if is_unseen else nullcontext(unwatched) as progress,
    ):
        text = as_text(cast(BufferedReader, stream), newline="")
        corrector = Corrector(model, split_tasks(tasks), beam, keep_bias, precision, device, min_confidence)
        progress("lines corrected", 0, 0)
        for found in correct_file(corrector, text, name, layout, field):
            correction, ending = found.correction, "\n" if layout == "jsonl" else ""
            if format == "jsonl":
                out.write(json.dumps(found.to_dict(), ensure_ascii=False).encode() + b"\n")
            elif format == "diff":
                typer.echo(format_diff(correction.source, correction.edits) + ending, terminal, nl=False)
            else:
                out.write((correction.text + ending).encode("utf-8" if layout == "jsonl" else text.encoding))
            out.flush()
            progress(
                "lines corrected", found.line + (layout != "jsonl") * correction.source.count("\n", 0, -1), 0
            )
            for line, reason in found.flagged_lines():
                typer.echo(f"{name}, line {line}: left unchanged: {reason}", err=True)
