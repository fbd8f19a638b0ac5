"""A table's rows as M2."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import Literal

from redraft.corpora.corpus import Corpus
from redraft.corpora.documents import Level
from redraft.corpora.edits import edits_of
from redraft.corpora.errors import RedraftError
from redraft.corpora.levels import Segment
from redraft.corpora.m2 import Block, format_m2
from redraft.corpora.workers import count_workers, map_in_order
from redraft.scoring import annotator
from redraft.scoring.token_edits import to_block
from redraft.scoring.tokens import TOKENISED, project

Types = Literal["errant", "table"]
_ROWS_PER_BATCH = {"sentence": 200, "document": 16}


def m2_text(
    segments: Iterator[Segment], level: Level, corpus: Corpus, table: str, types: Types | None, workers: int
) -> Iterator[str]:
    """The blocks of some of a table's segments, many at a time."""
    batches = iter(lambda: list(islice(segments, _ROWS_PER_BATCH[level])), [])
    return map_in_order(_m2_converter(corpus, table, types), batches, workers)


def workers_for(asked: int | None, rows: int, level: Level) -> int:
    return count_workers(asked, rows, 3 * _ROWS_PER_BATCH[level])


def _m2_converter(corpus: Corpus, table: str, types: Types | None) -> Callable[[list[Segment]], str]:
    about = corpus.table(table)
    if types == "errant" and about.language != "en":
        raise RedraftError(f"{table}: ERRANT's types are for English only. Use --types table.")
    convert = partial(_to_m2, language=TOKENISED if about.tokenised else about.language)
    if types == "table" or about.language != "en":
        return partial(convert, method="keep")
    annotator.require_model()
    # Edits that came from alignment are no annotator's, so ERRANT finds them as it will find a system's.
    return partial(convert, method="align" if about.aligned else "classify")


def _to_m2(segments: list[Segment], language: str, method: Literal["keep", "classify", "align"]) -> str:
    blocks = [
        to_block(rows[0]["source"], {row["annotator"]: edits_of(row) for row in rows}, language)
        for rows in segments
    ]
    if method == "classify":
        blocks = annotator.classify(blocks)
    elif method == "align":
        work = list(zip(blocks, segments, strict=True))
        pairs = [
            (tuple(b.tokens), tuple(project(row["target"], [b.tokens], language)))
            for b, rows in work
            for row in rows
        ]
        found = iter(annotator.find_edits(pairs, workers=1))
        blocks = [
            Block(block.tokens, {row["annotator"]: next(found) for row in rows}) for block, rows in work
        ]
    return "".join(map(format_m2, blocks))
