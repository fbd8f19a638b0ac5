"""Records from an Excel workbook."""

import io
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from redraft.corpora.errors import RedraftError, unknown
from redraft.corpora.formats.files import File, check_expansion, open_input
from redraft.corpora.formats.grids import by_number, is_blank, no_header, under_header
from redraft.corpora.formats.reading import Column
from redraft.corpora.formats.records import Records
from redraft.corpora.headers import HEADER_WITHIN, is_header

MAX_UNPACKED = 512 << 20  # its strings are held in memory
_MAX_ROWS = 1 << 20  # Excel's own


def read(file: File, wanted: Sequence[Column], name: str | None) -> Records:
    with open_input(file) as stream:
        content = io.BytesIO(stream.read()) if file.is_compressed else stream
        try:
            _check_size(file, content)
            with warnings.catch_warnings(action="ignore"):  # about styles and extensions
                sheets = {
                    x.title: x for x in load_workbook(content, read_only=True, data_only=True).worksheets
                }
            if name is not None and name not in sheets:
                raise RedraftError(f"{file.name}: {unknown('sheet', name, sheets)}")
            sheet, top, header = _table(file, sheets if name is None else {name: sheets[name]}, wanted)
            yield from under_header(file.name, header, islice(enumerate(_rows(sheet), 1), top, None), wanted)
        except RedraftError:
            raise
        except Exception as error:  # openpyxl lets through whatever its parsers raise
            raise RedraftError(f"{file.name}: not an xlsx workbook, or a damaged one: {error}") from error


def _check_size(file: File, content: Any) -> None:
    size = sum(part.file_size for part in zipfile.ZipFile(content).infolist())
    check_expansion(file.name, size, file.size)
    if size > MAX_UNPACKED:
        raise RedraftError(
            f"{file.name}: over the limit of {MAX_UNPACKED >> 20} MiB unpacked. Save it as CSV."
        )


def _table(file: File, sheets: dict[str, Any], wanted: Sequence[Column]) -> tuple[Any, int, list[Any]]:
    """The one sheet that has the columns, how many rows come before its data, and its header."""
    tables, first_row = {}, None
    for title, sheet in sheets.items():
        head = [(n, row) for n, row in enumerate(islice(_rows(sheet), HEADER_WITHIN), 1) if not is_blank(row)]
        first_row = first_row or (head and head[0][1])
        if head and by_number(wanted):
            tables[title] = sheet, 0, list(range(1, 1 + max(len(row) for _, row in head)))
        elif found := [(n, row) for n, row in head if is_header(row, list(map(str, wanted)))]:
            tables[title] = sheet, *found[0]
    if not tables:
        raise no_header(file.name, wanted, first_row)
    if len(tables) > 1:
        raise RedraftError(
            f"{file.name}: the sheets {' and '.join(map(repr, tables))} fit. Choose one with `sheet`."
        )
    return next(iter(tables.values()))


def _rows(sheet: Any) -> Iterator[list[Any]]:
    sheet.reset_dimensions()  # some programs state too few
    for number, row in enumerate(sheet.iter_rows()):
        if number == _MAX_ROWS:
            raise ValueError(f"it has over {_MAX_ROWS:,} rows")
        yield [_value(cell) for cell in row]


def _value(cell: Any) -> Any:
    """Only what the user surely typed becomes text: not a date, nor a number whose format may hide digits."""
    value = cell.value
    if cell.data_type == "e":  # such as #NAME?, for a text that Excel took for a formula
        return [value]
    if isinstance(value, str):
        if "_x" in value:  # Excel writes a carriage return as _x000D_
            value = unescape(value).encode("utf-16", "surrogatepass").decode("utf-16")
        return value.replace("\r\n", "\n")
    return str(value) if type(value) is int and cell.number_format in ("General", "@", "0") else value
