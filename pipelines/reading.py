"""From a chunk of input to batches of documents, each with its split and its id."""

from collections.abc import Iterator
from functools import partial

from redraft.corpora.detokenising import detokenisations
from redraft.corpora.documents import Document, Reject, Skip
from redraft.corpora.formats import FORMATS
from redraft.corpora.normalising import normalisations
from redraft.corpora.rewriting import rewrite
from redraft.pipelines.batches import Batch, Part
from redraft.pipelines.chunks import Chunk
from redraft.pipelines.source import Source

BATCH_CHARACTERS = 1_000_000
_ITEM_COST = 20  # in characters, so that a batch of empty ones ends too


def read_chunk(chunk: Chunk, source: Source) -> Iterator[Batch[Document]]:
    """A batch for each of the chunk's splits, or several if it is a large file that could not be cut beforehand."""

    def start(piece: int) -> dict[str, Batch[Document]]:
        return {
            split: Batch(Part(chunk.source, split, chunk.number, piece, chunk.root), source.language, [])
            for split in splits
        }

    splits = source.splits_of(chunk.split)
    batches, piece, size = start(0), 0, 0
    for item in FORMATS[source.format].read(chunk.pieces, source):
        if size >= BATCH_CHARACTERS:
            yield from batches.values()
            batches, piece, size = start(piece + 1), piece + 1, 0
        if isinstance(item, Skip):
            batches[splits[0]].skipped[item.reason] += 1
            continue
        size += _ITEM_COST + len(item.content if isinstance(item, Reject) else item.text)
        split = (
            item if isinstance(item, Reject) else source.split.assign(item) if source.split else chunk.split
        )
        if isinstance(split, Reject):
            batches[splits[0]].rejects.append(split)
        elif isinstance(item, Document):
            file, record = item.origin
            document = item._replace(id=f"{chunk.source}/{split}/{file[len(chunk.root) :]}:{record}")
            batches[split].items.append(_rewritten(document, source))
    yield from batches.values()


def _rewritten(document: Document, source: Source) -> Document:
    if source.detokenise:
        document = rewrite(document, detokenisations)
    return rewrite(document, partial(normalisations, source.normalise)) if source.normalise else document
