"""M2 files as corpora. Their text is tokenised."""

from collections.abc import Iterator
from itertools import accumulate, groupby

from redraft.corpora.annotations import annotated_document
from redraft.corpora.documents import BadRecord, Document, Item, Origin
from redraft.corpora.edits import Edit
from redraft.corpora.errors import RedraftError
from redraft.corpora.formats.files import File, check_decoded, lines_of, rejected
from redraft.corpora.formats.pieces import Piece
from redraft.corpora.formats.reading import Reading
from redraft.corpora.formats.sentence_files import documents, gather, within_bounds
from redraft.corpora.m2 import UNCORRECTED, Block, choices, parse_m2
from redraft.corpora.rewriting import rewrite

_Lines = tuple[int, str]  # of one block, with the first one's number
_MARKS = (UNCORRECTED, "Um")  # the second is CoNLL's, for unclear text


def read(piece: Piece, reading: Reading) -> Iterator[Item]:
    def parse(group: list[_Lines]) -> list[Item]:
        items = [_sentence(Origin(piece.file.name, number), text) for number, text in group]
        # M2 may leave out an annotator who found nothing in one sentence of a document that they corrected.
        listed = [item for item, (_, text) in zip(items, group, strict=True) if "\nA " in text]
        everyone = sorted(
            {x for item in listed if isinstance(item, Document) for x in item.annotations} or [0]
        )
        return [
            item._replace(annotations={x: item.annotations.get(x, []) for x in everyone})
            if isinstance(item, Document)
            else item
            for item in items
        ]

    def text_of(block: _Lines) -> str:
        return block[1]

    return documents(piece, reading, within_bounds(piece, _blocks(piece.file), text_of), parse, text_of)


def _blocks(file: File) -> Iterator[_Lines]:
    first = 0

    def block_of(line: tuple[int, str]) -> int:
        nonlocal first
        return (first := line[0]) if line[1][:2].rstrip() == "S" else first

    for number, lines in groupby(lines_of(file), block_of):
        text = "".join(gather((line for _, line in lines), str, f"{file.name}, line {number or 1}"))
        if text.strip():
            yield number or 1, text


def _sentence(origin: Origin, text: str) -> Item:
    try:
        try:
            [block] = parse_m2(check_decoded(text).split("\n"), "the file", origin.record)
        except RedraftError as error:
            raise BadRecord("broken M2", str(error).removeprefix("the file, ")) from error
        return _document(origin, block)
    except BadRecord as error:
        return rejected(origin, error, text)


def _document(origin: Origin, block: Block) -> Document:
    """While each token owns a space after it, edits of tokens are edits of text. The last space then goes."""
    starts = [0, *accumulate(len(token) + 1 for token in block.tokens)]

    def spaced(tokens: list[str]) -> str:
        return "".join(f"{token} " for token in tokens)

    recorded = {
        annotator: [
            Edit(starts[start], max(starts[start], starts[end] - 1), None, kind)
            if kind in _MARKS
            else Edit(starts[start], starts[end], spaced(choices(correction)[0].split()), kind)
            for start, end, correction, kind in edits
        ]
        for annotator, edits in sorted(block.annotations.items())
    }
    document = annotated_document(origin, None, spaced(block.tokens), recorded, fit=False)
    return rewrite(document, lambda text: [Edit(len(text) - 1, len(text), "")] if text else [])
