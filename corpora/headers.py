"""Finding the header of a table, whatever separates its cells and whatever stands above it."""

import csv
from collections.abc import Collection, Iterable, Sequence

DELIMITERS = "\t,;|"
HEADER_WITHIN = 50  # rows


def plain_name(name: object) -> str:
    return str(name).strip().lower()


def is_header(cells: Iterable[object], wanted: Collection[str]) -> bool:
    return set(map(plain_name, wanted)) <= set(map(plain_name, cells))


def cells_of(line: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:  # a cell too long to be a name
        return []


def find_header(
    lines: Sequence[str], wanted: Collection[str], delimiters: str = DELIMITERS
) -> tuple[int, str] | None:
    """The index of the first line that has the `wanted` columns, and its delimiter."""
    for index, line in enumerate(lines[:HEADER_WITHIN]):
        for delimiter in delimiters:
            if is_header(cells_of(line, delimiter), wanted):
                return index, delimiter
    return None


def named_rows(lines: Sequence[str], wanted: Sequence[str]) -> list[tuple[int, list[str]]] | None:
    """Of a small table with a row a line: each row's line number and `wanted` cells. None without such a header."""
    if not (found := find_header(lines, wanted)):
        return None
    top, delimiter = found
    header, *rows = ([cell.strip() for cell in cells_of(line, delimiter)] for line in lines[top:])
    places = [list(map(plain_name, header)).index(name) for name in wanted]
    return [
        (number, [row[place] if place < len(row) else "" for place in places])
        for number, row in enumerate(rows, top + 2)
        if any(row) and not row[0].startswith("#")
    ]
