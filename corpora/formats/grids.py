"""From rows of cells, in a text file or a sheet, to records."""

from collections.abc import Iterable, Sequence
from typing import Any

import orjson

from redraft.corpora.documents import Origin, Reject
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats.reading import Column
from redraft.corpora.formats.records import Records
from redraft.corpora.headers import HEADER_WITHIN, plain_name

Row = tuple[int, Sequence[Any]] | Reject  # with its number


def is_blank(cells: Iterable[Any]) -> bool:
    return all(cell is None or (isinstance(cell, str) and not cell.strip()) for cell in cells)


def by_number(wanted: Sequence[Column]) -> int:
    """The highest column number, if the columns are given by number, and else 0."""
    numbers = [column for column in wanted if isinstance(column, int)]
    if numbers and len(numbers) < len(wanted):
        raise RedraftError(f"columns: give all of {', '.join(map(str, wanted))} by name, or all by number.")
    return max(numbers, default=0)


def no_header(name: str, wanted: Sequence[Column], first_row: object) -> RedraftError:
    return RedraftError(
        f"{name}: none of the first {HEADER_WITHIN} rows is a header with {' and '.join(map(repr, wanted))}; it begins "
        f"{first_row!r:.120}. Give the table's own names in `columns`, or numbers if it has no header."
    )


def under_header(name: str, header: Sequence[Any], rows: Iterable[Row], wanted: Sequence[Column]) -> Records:
    names = ["" if cell is None else str(cell) for cell in header]
    plain = list(map(plain_name, names))
    if twice := [column for column in wanted if plain.count(plain_name(column)) > 1]:
        raise RedraftError(f"{name}: two columns are named {twice[0]!r}. Rename one.")
    while not names[-1].strip():
        names.pop()
    for row in rows:
        if isinstance(row, Reject):
            yield row
            continue
        number, cells = row
        # The header comes again where files were put end to end.
        if is_blank(cells) or (cells[0] == header[0] and list(cells) == list(header)):
            continue
        if len(cells) > len(names) and not is_blank(cells[len(names) :]):
            detail = (
                f"{len(cells)} cells under {len(names)} columns; a text may hold the separator without quotes"
            )
            yield Reject(
                Origin(name, number), "too many cells", detail, orjson.dumps(cells, default=repr).decode()
            )
        else:
            # Nobody sees a space at a cell's edge, and it would count as an edit.
            trimmed = (cell.rstrip().lstrip(" \xa0") if isinstance(cell, str) else cell for cell in cells)
            yield Origin(name, number), dict.fromkeys(names) | dict(zip(names, trimmed, strict=False))
