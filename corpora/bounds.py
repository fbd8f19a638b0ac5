"""Bounds: how many sentences of a file each document has."""

import re
from collections.abc import Sequence

from redraft.corpora.errors import RedraftError
from redraft.corpora.headers import named_rows
from redraft.corpora.lines import read_lines
from redraft.corpora.places import Location


def read_bounds(path: Location) -> list[int]:
    return parse_bounds(read_lines(path), str(path))


def parse_bounds(lines: Sequence[str], name: str) -> list[int]:
    """From a table with the column `sentences`, or one number a line."""
    rows = named_rows(lines, ["sentences"])
    if rows is None:
        rows = [(number, [line.strip(' "')]) for number, line in enumerate(lines, 1) if line.strip()]
    for number, [size] in rows:
        if not re.fullmatch("[1-9][0-9]{0,8}", size):
            raise RedraftError(
                f"{name}, line {number}: expected a document's number of sentences, alone or under the "
                f"header `sentences`, found {lines[number - 1]!r:.80}."
            )
    return [int(size) for _, [size] in rows]
