"""Short ways to write documents and input files in tests."""

import json
import re

from hypothesis import strategies as st

from redraft.corpora.annotations import annotated_document
from redraft.corpora.documents import Origin
from redraft.corpora.edits import Edit

ORIGIN = Origin("test", 1)


def parse(marked):
    """`I [goes>go] home` as a text and its edits. `[x>?]` marks an error without correcting it."""
    text, edits = "", []
    for plain, old, new in re.findall(r"([^\[]*)(?:\[(.*?)>(.*?)\]|$)", marked, re.DOTALL):
        text += plain
        if old or new:
            edits.append(Edit(len(text), len(text) + len(old), None if new == "?" else new))
        text += old
    return text, edits


def document(marked):
    text, edits = parse(marked)
    return annotated_document(ORIGIN, "name", text, {0: edits})


def essay(marked, name="e"):
    text, edits = parse(marked)
    return {"id": name, "text": text, "edits": [[0, [list(edit[:3]) for edit in edits]]]}


def article(*paragraphs, name="Q1"):
    text = "\n_START_ARTICLE_\nTitle\n_START_SECTION_\nHeading\n_START_PARAGRAPH_\n" + "_NEWLINE_".join(
        paragraphs
    )
    return {"wikidata_id": name, "text": text, "version_id": "1"}


def write_lines(path, records):
    lines = (record if isinstance(record, str) else json.dumps(record) for record in records)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return path


_PIECES = [
    "We",
    "go",
    "Home",
    "it",
    "n't",
    " ",
    " ",
    " ",
    "  ",
    ". ",
    ".",
    ",",
    "?",
    "\n",
    '"',
    "雨だ",
    "。",
    "「",
    "」",
]
texts = st.lists(st.sampled_from(_PIECES), max_size=24).map("".join)


@st.composite
def edited_texts(draw):
    """A text and edits at any offsets, in order and not overlapping."""
    text = draw(texts.filter(str.strip))
    places = sorted(draw(st.lists(st.integers(0, len(text)), max_size=10)))
    corrections = st.none() | st.lists(st.sampled_from(_PIECES), max_size=3).map("".join)
    return text, [Edit(a, b, draw(corrections)) for a, b in zip(places[::2], places[1::2], strict=False)]


def m2(source, *edits):
    """The lines of an M2 block. An edit is `start end correction`, or a pair of that and an annotator."""
    lines = [f"S {source}"]
    for edit, annotator in (edit if isinstance(edit, tuple) else (edit, 0) for edit in edits):
        start, end, *correction = edit.split(" ")
        kind = "noop" if start == "-1" else "UNK" if correction == ["?"] else "R:OTHER"
        lines.append(f"A {start} {end}|||{kind}|||{' '.join(correction)}|||REQUIRED|||-NONE-|||{annotator}")
    return [*lines, ""]
