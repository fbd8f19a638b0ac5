"""Records from CSV and TSV. Every cell is text, so `NA` and `007` stay as they are."""

import csv
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from redraft.corpora.documents import BadRecord, Origin
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats.files import File, check_decoded, lines_of, rejected
from redraft.corpora.formats.grids import Row, by_number, is_blank, no_header, under_header
from redraft.corpora.formats.reading import Column, Reading
from redraft.corpora.formats.records import Records
from redraft.corpora.headers import DELIMITERS, HEADER_WITHIN, cells_of, find_header
from redraft.corpora.lines import MAX_RECORD, over_limit

_Parsed = tuple[int, list[str], str]  # the first line's number, the cells, and the text that they came from


def read(file: File, wanted: Sequence[Column], reading: Reading) -> Records:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD))
    head = [line.removesuffix("\n") for _, line in islice(lines_of(file), HEADER_WITHIN)]
    top, delimiter, header = _layout(file, head, wanted, reading.delimiter or DELIMITERS)
    header_line, quoted = head[top - 1] if top else "", reading.quoted
    if quoted is None:
        quoted = delimiter != "\t" or '"' in header_line or _is_quoted(file, top, len(header))
    # Where rows may leave out their last cells, counting them cannot show a comma that lacks its quotes.
    is_ragged = quoted and any(
        1 < len(cells_of(line, delimiter)) < len(header) for line in head[top:] if '"' not in line
    )
    in_prose = f"{delimiter} " if quoted and f"{delimiter} " not in header_line else None

    def rows() -> Iterator[Row]:
        try:
            for number, cells, text in _parse(file, top, delimiter, bool(quoted)):
                try:
                    check_decoded(text)
                    may_be_shifted = is_ragged or len(cells) > len(header)
                    if in_prose and may_be_shifted and any(in_prose in bare for bare in text.split('"')[::2]):
                        raise BadRecord("too many cells", f"a text seems to hold {in_prose!r} without quotes")
                    yield number, cells
                except BadRecord as error:
                    yield rejected(Origin(file.name, number), error, text)
        except csv.Error as error:
            # Where this cell ends is unknown, and so is where the next row begins.
            raise RedraftError(
                f"{error} A cell that begins with a quotation mark must end with one, and double those inside it. "
                "If the marks are plain text, set `quoted: false`."
            ) from error

    return under_header(file.name, header, rows(), wanted)


def _layout(
    file: File, head: list[str], wanted: Sequence[Column], delimiters: str
) -> tuple[int, str, list[str]]:
    """How many lines come before the rows, the delimiter, and the columns' names."""
    filled = [line for line in head if line.strip()]
    if needed := by_number(wanted):
        delimiter, width = _without_header(file, filled, needed, delimiters)
        return 0, delimiter, [str(number + 1) for number in range(width)]
    if found := find_header(head, list(map(str, wanted)), delimiters):
        return found[0] + 1, found[1], cells_of(head[found[0]], found[1])
    for number, line in enumerate(head, 1):
        try:
            check_decoded(line)
        except BadRecord as error:
            raise RedraftError(f"{file.name}, line {number}: {error.detail}") from error
    raise no_header(file.name, wanted, filled[0] if filled else "")


def _without_header(file: File, lines: list[str], needed: int, delimiters: str) -> tuple[str, int]:
    """The delimiter that gives most rows one width, and that width. A tab is never part of a text."""
    fitting = {}
    for delimiter in delimiters:
        widths = [len(line.split("\t") if delimiter == "\t" else cells_of(line, delimiter)) for line in lines]
        usual = max(widths, key=widths.count, default=0)
        if usual >= needed and 2 * widths.count(usual) > len(widths):
            fitting[delimiter] = usual
    if not fitting:
        raise RedraftError(
            f"{file.name}: its rows do not have {needed} cells between tabs, commas or semicolons."
        )
    if len(fitting) > 1 and "\t" not in fitting:
        raise RedraftError(
            f"{file.name}: {' or '.join(map(repr, fitting))} may separate its cells. Set `delimiter`."
        )
    return next(iter(fitting.items()))


def _parse(file: File, top: int, delimiter: str, quoted: bool) -> Iterator[_Parsed]:
    taken: list[str] = []
    number, size = top + 1, 0

    def lines() -> Iterator[str]:
        nonlocal size
        for _, line in islice(lines_of(file), top, None):
            if (size := size + len(line)) > MAX_RECORD:
                raise over_limit(f"{file.name}, line {number}")
            taken.append(line)
            yield line

    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    try:
        for cells in csv.reader(
            lines(), delimiter=delimiter, quoting=quoting, strict=True, skipinitialspace=delimiter != "\t"
        ):
            yield number, cells, "".join(taken)
            number, size = number + len(taken), 0
            taken.clear()
    except csv.Error as error:
        raise csv.Error(f"{file.name}, line {number}: {error}.") from error


def _is_quoted(file: File, top: int, width: int) -> bool:
    """Spreadsheets quote TSV, and most scripts do not. The first row that only one of them could write decides."""
    doubtful = None
    try:
        for number, cells, text in _parse(file, top, "\t", quoted=True):
            if '"' not in text or is_blank(cells):
                continue
            bare = text.removesuffix("\n").split("\t")
            fits = [line.count("\t") + 1 == width for line in text.removesuffix("\n").split("\n")]
            if fits[0] and (len(cells) != width or (len(fits) > 1 and all(fits))):  # a mark swallowed tabs
                return False
            if any('"' in cell and cell in bare for cell in cells):
                return False
            if any(_needs_quotes(cell) for cell in cells):
                return True
            doubtful = doubtful or (number, text.strip())
    except csv.Error:
        return False
    if doubtful:
        raise RedraftError(
            f"{file.name}, line {doubtful[0]}: the quotation marks in {doubtful[1]!r:.80} may enclose a cell, as a "
            "spreadsheet writes it, or be part of the text. Set `quoted: true` or `quoted: false`."
        )
    return False


def _needs_quotes(cell: str) -> bool:
    return any(mark in cell for mark in '"\t\n')
