"""A larger Wikipedia from a small one, in which no paragraph is a copy of another."""

import random
import re
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

_BODY = re.compile(r"(?<=_START_PARAGRAPH_\n)[^\n]+")
_SENTENCE = re.compile(r"[^。]+。?")


def write_varied(source: Path, out: Path, copies: int) -> None:
    """Each copy keeps the articles' shape, deals their sentences anew, and numbers each paragraph."""
    articles = pq.read_table(sorted(source.glob("*.parquet"))).to_pylist()
    paragraphs = [
        p for article in articles for body in _BODY.findall(article["text"]) for p in body.split("_NEWLINE_")
    ]
    split = [_SENTENCE.findall(paragraph) for paragraph in paragraphs]
    # Opening sentences seldom have a connective, so they are dealt apart from the others.
    openers = [sentence for sentences in split for sentence in sentences[:1]]
    others = [sentence for sentences in split for sentence in sentences[1:]]
    schema = pa.schema(dict.fromkeys(["wikidata_id", "text", "version_id"], pa.string()))
    with pq.ParquetWriter(out, schema, compression="zstd") as writer:
        for copy in range(copies):
            rng = random.Random(copy)
            first, later = rng.sample(openers, len(openers)), rng.sample(others, len(others))
            rows = [{**article, "text": _deal(article["text"], first, later, copy)} for article in articles]
            writer.write_table(pa.Table.from_pylist(rows, schema), row_group_size=1000)


def _deal(text: str, first: list[str], later: list[str], copy: int) -> str:
    def paragraph(old: str) -> str:
        count = len(_SENTENCE.findall(old))
        return (
            f"{len(first)}-{copy}、{first.pop()}" + "".join(later.pop() for _ in range(count - 1))
            if count
            else old
        )

    return _BODY.sub(lambda body: "_NEWLINE_".join(map(paragraph, body[0].split("_NEWLINE_"))), text)
