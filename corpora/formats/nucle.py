"""The SGML of NUCLE and the CoNLL test sets. It escapes nothing, so no XML parser can read it."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

from redraft.corpora.annotations import annotated_document
from redraft.corpora.documents import BadRecord, Document, Origin, Reject, Skip
from redraft.corpora.edits import Edit
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats.files import check_decoded, open_input, rejected
from redraft.corpora.formats.pieces import Piece
from redraft.corpora.formats.reading import Reading
from redraft.corpora.lines import MAX_RECORD, as_text, over_limit

_ATTRIBUTE = re.compile(r"""\b(\w{1,32})=["']?([^\s"'>]*)""")
_TAG_LINES = re.compile(r"\A[ \t]*\n|\n[ \t]*\Z")  # offsets count from the line after <P>
MAX_FILE = 128 << 20  # characters; the files of a split are merged in memory
_OFFSETS = ("start_par", "start_off", "end_par", "end_off")


class _Essay(NamedTuple):
    origin: Origin
    name: str | None
    text: str
    annotations: list[list[Edit]]
    unused: list[Reject | Skip]


def read(pieces: Sequence[Piece], reading: Reading) -> Iterator[Document | Reject]:
    """The essays of one split. Each annotator has a file; essays with the same id and text are merged."""
    essays: dict[tuple[str | None, str], _Essay] = {}
    for piece in pieces:
        for origin, markup in _documents(piece):
            try:
                essay = _essay(origin, check_decoded(markup))
            except BadRecord as error:
                yield rejected(origin, error, markup)
                continue
            first = essays.setdefault((essay.name, essay.text), essay)
            if first is not essay:
                first.annotations.extend(essay.annotations)
                first.unused.extend(essay.unused)
    for origin, name, text, annotations, unused in essays.values():
        try:
            yield annotated_document(origin, name, text, dict(enumerate(annotations or [[]])), unused)
        except BadRecord as error:
            yield Reject(origin, error.reason, error.detail, text)


def _documents(piece: Piece) -> Iterator[tuple[Origin, str]]:
    """Each `<DOC>`, with the line that it begins on."""
    with open_input(piece.file) as file:
        content = as_text(file, piece.file.encoding).read(MAX_FILE)
    if len(content) == MAX_FILE:
        raise RedraftError(f"{piece.file.name}: over the limit of {MAX_FILE >> 20} MiB for a file of SGML.")
    before, *documents = re.split(r"(?=<DOC\b)", content, flags=re.IGNORECASE)
    if not documents or "</doc>" not in documents[-1].lower():
        raise RedraftError(f"{piece.file.name}: it has no <DOC>, or it is cut short before its last </DOC>.")
    line = 1 + before.count("\n")
    for markup in documents:
        if len(markup) > MAX_RECORD:
            raise over_limit(f"{piece.file.name}, line {line}")
        yield Origin(piece.file.name, line), markup
        line += markup.count("\n")


def _elements(markup: str, tag: str) -> Iterator[tuple[dict[str, str], str]]:
    """The attributes and the content of each element with this tag."""
    _, *parts = re.split(rf"<(?:{tag})((?:\s[^<>]*)?)>", markup, flags=re.IGNORECASE)
    closing = re.compile(rf"</(?:{tag})>", re.IGNORECASE)
    for attributes, rest in zip(parts[::2], parts[1::2], strict=True):
        if not (end := closing.search(rest)):
            raise BadRecord("broken SGML", f"<{tag}> is not closed")
        yield {key.lower(): value for key, value in _ATTRIBUTE.findall(attributes)}, rest[: end.start()]


def _content(markup: str, tag: str) -> str | None:
    return next((content for _, content in _elements(markup, tag)), None)


def _essay(origin: Origin, markup: str) -> _Essay:
    attributes, body = next(_elements(markup, "DOC"), ({}, ""))
    if (content := _content(body, "TEXT")) is None:
        raise BadRecord("broken SGML", "the document has no <TEXT>")
    paragraphs = [_TAG_LINES.sub("", paragraph) for _, paragraph in _elements(content, "TITLE|P")]
    starts = [0, *accumulate(len(paragraph) + 1 for paragraph in paragraphs)]
    essay = _Essay(origin, attributes.get("nid"), "\n".join(paragraphs), [], [])
    for _, annotation in _elements(body, "ANNOTATION"):
        edits = []
        for place, mistake in _elements(annotation, "MISTAKE"):
            edit = _edit(origin, place, mistake, starts)
            edits.append(edit) if isinstance(edit, Edit) else essay.unused.append(edit)
        essay.annotations.append(edits)
    return essay


def _edit(origin: Origin, place: dict[str, str], mistake: str, starts: list[int]) -> Edit | Reject | Skip:
    kind, correction = _content(mistake, "TYPE"), _content(mistake, "CORRECTION")
    if kind == "noop":
        return Skip("changes nothing")
    if kind == "Cit":
        return Skip("about a citation")
    if correction is None or not all(re.fullmatch("[0-9]{1,9}", place.get(key, "")) for key in _OFFSETS):
        return Reject(origin, "malformed", "expected four offsets and a <CORRECTION>", f"{place} {mistake}")
    if "..." in correction:
        return Skip("correction is a hint with ...")
    first, start, last, end = (int(place[key]) for key in _OFFSETS)
    # A paragraph's offsets may reach its line break, and no further.
    if any(i + 1 >= len(starts) or starts[i] + at > starts[i + 1] for i, at in ((first, start), (last, end))):
        return Reject(origin, "outside the text", content=f"{place} {mistake}")
    return Edit(starts[first] + start, starts[last] + end, None if kind == "Um" else correction, kind)
