"""Records from any kind of table, told by the file's extension."""

from collections.abc import Iterator, Sequence

from redraft.corpora.errors import RedraftError
from redraft.corpora.formats import delimited, json_lines, parquet
from redraft.corpora.formats.files import File
from redraft.corpora.formats.pieces import Piece, by_lines, by_shares, share_of, whole_file
from redraft.corpora.formats.reading import Column, Reading
from redraft.corpora.formats.records import Found, Records

JSON_LINES = (".jsonl", ".json", ".ndjson")
_DELIMITED = (".csv", ".tsv", ".tab", ".txt")
_WORKBOOKS = (".xlsx", ".xlsm")
_UNREAD = (".xls", ".ods", ".numbers", ".arrow", ".doc", ".docx", ".pdf")


def is_table(file: File) -> bool:
    return file.extension != ".txt" and file.extension in (
        ".parquet",
        *JSON_LINES,
        *_DELIMITED,
        *_WORKBOOKS,
        *_UNREAD,
    )


def split(file: File, reading: Reading) -> Iterator[Piece]:
    if reading.delimiter:
        return by_shares(file)
    if file.extension in _UNREAD:
        raise RedraftError(
            f"{file.name}: {file.extension} files are not read. Save it as xlsx, CSV or plain text."
        )
    if file.extension == ".parquet":
        return parquet.split(file)
    if file.extension in _WORKBOOKS:
        return whole_file(file)
    return by_shares(file) if file.extension in _DELIMITED else by_lines(file)


def read(
    piece: Piece, reading: Reading, required: Sequence[Column], optional: Sequence[Column] = ()
) -> Records:
    """Of a piece from `split`. The `required` columns tell a header from the rows above it."""
    file = piece.file
    if reading.delimiter or file.extension in _DELIMITED:
        return share_of(piece, delimited.read(file, required, reading), text_of)
    if file.extension == ".parquet":
        return parquet.read(piece, [*required, *optional])
    if file.extension in _WORKBOOKS:
        from redraft.corpora.formats import workbook  # its library is slow to import

        return workbook.read(file, required, reading.sheet)
    return json_lines.read(piece)


def text_of(found: Found) -> str:
    """About as long as the record is in its file."""
    if len(found) != 2:
        return found[3]
    return " ".join(
        x if isinstance(x, str) else "." * len(x) for x in found[1].values() if isinstance(x, str | bytes)
    )
