"""Reading files as a build would, piece by piece."""

from redraft.corpora.edits import apply_edits
from redraft.corpora.formats import FORMATS
from redraft.pipelines.chunks import plan_chunks
from redraft.pipelines.source import Source


def read(name, *paths, least_pieces=1, **settings):
    source = Source(format=name, language="en", files={"train": list(paths)}, **settings)
    chunks = plan_chunks("s", source)
    assert sum(len(chunk.pieces) for chunk in chunks) >= least_pieces
    return [item for chunk in chunks for item in FORMATS[name].read(chunk.pieces, source)]


def corrected(document, annotator=0):
    return apply_edits(document.text, document.annotations[annotator])


def pairs_of(documents):
    return [(document.text, corrected(document)) for document in documents]
