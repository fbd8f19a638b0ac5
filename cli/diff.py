"""An edited text as a diff that reads with or without colour."""

import re
from collections.abc import Sequence

import typer

from redraft.corpora.edits import Edit, spans_of

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")  # a terminal would obey these
_STYLES = {"removed": ("[-{}-]", "red"), "added": ("{{+{}+}}", "green"), "marked": ("[?{}?]", "yellow")}


def format_diff(source: str, edits: Sequence[Edit]) -> str:
    return "".join(
        typer.style(_STYLES[kind][0].format(printable(text)), fg=_STYLES[kind][1])
        if kind != "kept"
        else printable(text)
        for kind, text, _ in spans_of(source, edits)
    )


def printable(text: str) -> str:
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
