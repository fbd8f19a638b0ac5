"""A learner corpus of any size in CLC's XML, from the sentences of W&I and FCE dealt into new essays."""

import random
from pathlib import Path
from xml.sax.saxutils import escape

from redraft.corpora.documents import Document
from redraft.corpora.formats import bea
from redraft.corpora.formats.files import File
from redraft.corpora.formats.pieces import Piece
from redraft.corpora.formats.reading import Reading
from redraft.corpora.views import Example, sentence_examples

_ANSWERS_A_FILE = 1000


def learner_sentences(data: Path) -> list[Example]:
    paths = [*sorted(data.glob("en/wi/*.train.json")), data / "en/fce/fce.train.json"]
    essays = [
        x for path in paths for x in bea.read(Piece(File.at(path), 0), Reading()) if isinstance(x, Document)
    ]
    return [x for essay in essays for x in sentence_examples(essay, "en") if isinstance(x, Example)]


def write_varied(data: Path, folder: Path, documents: int, sentences: int) -> None:
    pool = list(map(markup, learner_sentences(data)))
    rng = random.Random(0)
    folder.mkdir()
    for first in range(0, documents, _ANSWERS_A_FILE):
        with (folder / f"{first:07d}.xml").open("w", encoding="utf-8") as file:
            file.write("<learner>\n")
            for n in range(first, min(first + _ANSWERS_A_FILE, documents)):
                drawn = rng.sample(pool, (n + 1) * sentences // documents - n * sentences // documents)
                body = "".join(f"<p>{' '.join(half)}</p>\n" for half in (drawn[::2], drawn[1::2]))
                file.write(f'<head sortkey="{n}"><coded_answer>\n{body}</coded_answer></head>\n')
            file.write("</learner>\n")


def markup(sentence: Example) -> str:
    pieces, done = [], 0
    for start, end, text, _ in (edit for edit in sentence.edits if edit.text is not None):
        pieces.append(escape(sentence.source[done:start]))
        pieces.append(
            f'<NS type="R"><i>{escape(sentence.source[start:end])}</i><c>{escape(text or "")}</c></NS>'
        )
        done = end
    return "".join(pieces) + escape(sentence.source[done:])
