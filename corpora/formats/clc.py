"""The XML of the Cambridge Learner Corpus and of FCE, its public part."""

from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from redraft.corpora.annotations import annotated_document
from redraft.corpora.documents import BadRecord, Document, Origin, Reject
from redraft.corpora.edits import Edit
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats.files import ENCODING_ADVICE, File, open_input
from redraft.corpora.formats.pieces import Piece
from redraft.corpora.formats.reading import Reading
from redraft.corpora.lines import BOM, as_text, over_limit, require_decoded

MAX_DEPTH = 64
MAX_ANSWER = 4 << 20  # characters of markup; an element takes a hundred bytes of memory
_BLOCK = 1 << 14


def read(piece: Piece, reading: Reading) -> Iterator[Document | Reject]:
    """One document for each `<coded_answer>`, named by its script's sort key."""
    parser: Any = ElementTree.XMLPullParser(("start", "end"))
    number = depth = size = 0
    script = None
    try:
        for block in _blocks(piece.file):
            where = f"{piece.file.name}, answer {number + 1}"
            if (size := size + len(block)) > MAX_ANSWER:
                raise over_limit(where, MAX_ANSWER)
            parser.feed(require_decoded(block, f"{where} or soon after", ENCODING_ADVICE))
            for event, element in parser.read_events():
                depth += 1 if event == "start" else -1
                if depth > MAX_DEPTH:
                    raise ElementTree.ParseError(f"elements nest deeper than the limit of {MAX_DEPTH}")
                if event == "start" and element.tag == "head":
                    script = element.get("sortkey")
                elif event == "end" and element.tag == "coded_answer":
                    number, size = number + 1, 0
                    yield _answer(Origin(piece.file.name, number), script, element)
                    element.clear()
                elif event == "end" and element.tag == "head":
                    element.clear()
        parser.close()
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        # No parser can go on from here, and the answers after it would be lost uncounted.
        raise RedraftError(f"{piece.file.name}, answer {number + 1}: broken or cut short: {error}") from error


def _blocks(file: File) -> Iterator[str]:
    with open_input(file) as stream:
        text, last = as_text(stream, file.encoding), ""
        while block := text.read(_BLOCK):
            if "<!ENTITY" in last[-8:] + block:
                raise RedraftError(
                    f"{file.name}: it declares XML entities, which are not expanded. Write them out."
                )
            yield block if last else block.removeprefix(BOM).lstrip()
            last = block


def _answer(origin: Origin, script: str | None, answer: Element) -> Document | Reject:
    text = ""
    edits: list[Edit] = []
    for i, paragraph in enumerate(answer.iter("p")):
        text += "\n\n" if i else ""
        text += _collect(paragraph, len(text), edits)
    try:
        return annotated_document(origin, script, text, {0: edits})._replace(author=script)
    except BadRecord as error:
        return Reject(origin, error.reason, error.detail, ElementTree.tostring(answer, "unicode"))


def _collect(element: Element, offset: int, edits: list[Edit]) -> str:
    """The learner's text in `element`, which begins at `offset`. Its edits are added to `edits`."""
    text = element.text or ""
    for child in element:
        start = offset + len(text)
        if child.find("i") is not None or child.find("c") is not None:
            text += _without(child, "c")
            edits.append(Edit(start, offset + len(text), _without(child, "i"), child.get("type")))
        else:  # it only marks an error, so the edits inside it count
            text += _collect(child, start, edits)
            if child.tag == "NS":
                edits.append(Edit(start, offset + len(text), None, child.get("type")))
        text += child.tail or ""
    return text


def _without(element: Element, tag: str) -> str:
    parts = (("" if child.tag == tag else _without(child, tag)) + (child.tail or "") for child in element)
    return (element.text or "") + "".join(parts)
