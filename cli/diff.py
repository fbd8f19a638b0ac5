"""A correction as a diff that reads with or without colour."""

import re

import typer

from redraft.training import Correction

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]")  # a terminal would obey these


def format_diff(correction: Correction) -> str:
    pieces, done = [], 0
    for start, end, text, _ in correction.edits:
        pieces.append(_printable(correction.source[done:start]))
        if start < end:
            pieces.append(typer.style(f"[-{_printable(correction.source[start:end])}-]", fg="red"))
        if text:
            pieces.append(typer.style(f"{{+{_printable(text)}+}}", fg="green"))
        done = end
    return "".join(pieces) + _printable(correction.source[done:])


def _printable(text: str) -> str:
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
