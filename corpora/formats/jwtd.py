"""The Japanese Wikipedia Typo Dataset, versions 1 and 2."""

from collections.abc import Iterator

from redraft.corpora.documents import Document, Origin, Reject
from redraft.corpora.edits import Edit
from redraft.corpora.formats import tables
from redraft.corpora.formats.pairs import aligned
from redraft.corpora.formats.pieces import Piece
from redraft.corpora.formats.reading import Reading
from redraft.corpora.formats.records import Record, field, id_field, parse_each, text_field


def read(piece: Piece, reading: Reading) -> Iterator[Document | Reject]:
    return parse_each(
        tables.read(piece, reading, ["pre_text", "post_text"], ["page", "category", "diffs"]), _pair
    )


def _pair(origin: Origin, record: Record) -> Document:
    """JWTD's diffs have no offsets, so edits come from alignment and only their types from the record."""
    document = aligned(origin, text_field(record, "pre_text"), [text_field(record, "post_text")])
    edits = [edit._replace(type=_category(record, document.text, edit)) for edit in document.annotations[0]]
    return document._replace(name=id_field(record, "page"), annotations={0: edits})


def _category(record: Record, text: str, edit: Edit) -> str | None:
    listed = field(record, "diffs")
    diffs = [diff for diff in listed if isinstance(diff, dict)] if isinstance(listed, list) else []
    removed, added = text[edit.start : edit.end], edit.text or ""

    def misfit(diff: Record) -> tuple[bool, int]:
        before, after = str(diff.get("pre_str", "")), str(diff.get("post_str", ""))
        return not (removed in before and added in after), abs(len(before + after) - len(removed + added))

    category = field(record, "category") or min(diffs, key=misfit, default={}).get("category")
    return category.decode() if isinstance(category, bytes) else None if category is None else str(category)
