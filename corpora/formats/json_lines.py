"""Records from JSON Lines."""

import orjson

from redraft.corpora.documents import BadRecord, Origin, Reject
from redraft.corpora.formats.files import check_decoded, rejected
from redraft.corpora.formats.pieces import Piece, lines_in
from redraft.corpora.formats.records import Found, Records
from redraft.corpora.lines import BOM


def read(piece: Piece) -> Records:
    for number, line in lines_in(piece):
        if not line.isspace() and (found := parse_line(Origin(piece.file.name, number), line)):
            yield found


def parse_line(origin: Origin, line: str) -> Found | None:
    """None for a blank line."""
    if not (line := line.removeprefix(BOM).strip()):
        return None
    try:
        record = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        try:
            check_decoded(line)
        except BadRecord as fault:
            return rejected(origin, fault, line)
        return Reject(origin, "not JSON", f"{error.msg} at column {error.colno}; {_expected(line)}", line)
    if not isinstance(record, dict):
        return Reject(origin, "not a JSON object", _expected(line), line)
    return origin, record


def _expected(line: str) -> str:
    advice = ", and not an array. `jq -c '.[]'` converts one" if line.startswith("[") else ""
    return f"expected JSON Lines, with an object a line{advice}"
