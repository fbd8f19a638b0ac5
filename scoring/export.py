"""Writing a table in the formats that the official tools and other toolkits read."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple, TextIO, get_args

import orjson

from redraft.corpora.atomic import replacing
from redraft.corpora.documents import Level
from redraft.corpora.errors import RedraftError, unknown
from redraft.corpora.levels import Segment, edits_of, own_level, read_documents
from redraft.corpora.m2 import Block, format_m2
from redraft.corpora.manifest import Corpus
from redraft.corpora.workers import count_workers, map_in_order
from redraft.scoring import annotator
from redraft.scoring.token_edits import to_block
from redraft.scoring.tokens import project
from redraft.scoring.tokens import tokenise as cut_tokens

Format = Literal["m2", "parallel", "jsonl"]
Types = Literal["errant", "table"]
Opener = Callable[[Path], TextIO]

_LINE_BREAKS = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")  # all that some reader takes for one
_ROWS_PER_BATCH = {"sentence": 200, "document": 16}


class Exported(NamedTuple):
    files: list[Path]
    segments: int


def export(
    corpus: str | Path | Corpus,
    table: str,
    split: str,
    format: Format,
    out: str | Path,
    *,
    level: Level | None = None,
    types: Types | None = None,
    tokenise: bool = False,
    workers: int | None = None,
) -> Exported:
    """Write one split of a table to the file `out`, or for `parallel` into the folder `out`.

    `level` defaults to that of the table's rows. M2 has ERRANT's `types` in English, else the table's.
    """
    for kind, value, known in ("format", format, Format), ("level", level, Level), ("types", types, Types):
        if value is not None and value not in get_args(known):
            raise RedraftError(unknown(kind, value, get_args(known)))
    if (types and format != "m2") or (tokenise and format == "jsonl"):
        raise RedraftError(f"--{'types' if types else 'tokenise'} does not apply to {format}.")
    corpus = corpus if isinstance(corpus, Corpus) else Corpus.open(corpus)
    about, rows, out = corpus.table(table), corpus.split(table, split).counts.kept, Path(out)
    if not rows:
        raise RedraftError(f"{corpus.path}: the {split} split of {table} has no rows.")
    if out.exists() and out.is_dir() != (format == "parallel"):
        raise RedraftError(f"{out}: --out is a folder for parallel, and a file for m2 and jsonl.")
    level = level or own_level(about.view)
    bounds: list[int] = []
    files: list[Path] = []

    def segments() -> Iterator[Segment]:
        for document in read_documents(corpus, table, split, level):
            bounds.append(len(document))
            yield from document

    with ExitStack() as stack:

        def open_file(path: Path) -> TextIO:
            files.append(path)
            return stack.enter_context(
                stack.enter_context(replacing(path)).open("w", encoding="utf-8", newline="")
            )

        if format == "jsonl":
            open_file(out).writelines(
                orjson.dumps(row).decode() + "\n" for segment in segments() for row in segment
            )
        elif format == "parallel":
            _write_parallel(segments(), out, open_file, about.language if tokenise else None)
        else:
            convert = _m2_converter(corpus, table, types)
            count = count_workers(workers, rows, 3 * _ROWS_PER_BATCH[own_level(about.view)])
            open_file(out).writelines(
                map_in_order(convert, _batched(segments(), _ROWS_PER_BATCH[level]), count)
            )
        if level == "sentence" and format != "jsonl":
            table_file = open_file(
                out / "bounds.tsv" if format == "parallel" else out.with_suffix(".bounds.tsv")
            )
            table_file.write("doc\tsentences\n")
            table_file.writelines(f"{number}\t{size}\n" for number, size in enumerate(bounds))
        others = [*out.glob("target.*.txt"), *out.glob("bounds.tsv")] if format == "parallel" else []
        if stale := [path for path in others if path not in files]:
            raise RedraftError(
                f"{stale[0]}: it is from another export, and would pass for part of this one. Remove it."
            )
    return Exported(files, sum(bounds))


def _batched(segments: Iterator[Segment], size: int) -> Iterator[list[Segment]]:
    while batch := list(islice(segments, size)):
        yield batch


def _write_parallel(
    segments: Iterable[Segment], folder: Path, open_file: Opener, language: str | None
) -> None:
    """An annotator who did not see a segment has a blank line there."""
    files: dict[str, TextIO] = {}
    for written, segment in enumerate(segments):
        texts = {"source": segment[0]["source"]} | {
            f"target.{row['annotator']}": row["target"] for row in segment
        }
        for name in texts.keys() - files.keys():
            files[name] = open_file(folder / f"{name}.txt")
            files[name].write("\n" * written)
        for name, file in files.items():
            text = texts.get(name, "")
            file.write(
                (" ".join(cut_tokens(text, language)) if language else _LINE_BREAKS.sub(" ", text).strip())
                + "\n"
            )


def _m2_converter(corpus: Corpus, table: str, types: Types | None) -> Callable[[list[Segment]], str]:
    about = corpus.table(table)
    if types == "errant" and about.language != "en":
        raise RedraftError(f"{table}: ERRANT's types are for English only. Use --types table.")
    if types == "table" or about.language != "en":
        return partial(_to_m2, method="keep")
    annotator.require_model()
    # Edits that came from alignment are no annotator's, so ERRANT finds them as it will find a system's.
    aligned = corpus.manifest.recipe["sources"][about.source]["format"] == "pairs"
    return partial(_to_m2, method="align" if aligned else "classify")


def _to_m2(segments: list[Segment], method: Literal["keep", "classify", "align"]) -> str:
    blocks = [
        to_block(rows[0]["source"], {row["annotator"]: edits_of(row) for row in rows}, rows[0]["language"])
        for rows in segments
    ]
    if method == "classify":
        blocks = annotator.classify(blocks)
    elif method == "align":
        work = list(zip(blocks, segments, strict=True))
        pairs = [
            (tuple(b.tokens), tuple(project(row["target"], [b.tokens]))) for b, rows in work for row in rows
        ]
        found = iter(annotator.find_edits(pairs, workers=1))
        blocks = [
            Block(block.tokens, {row["annotator"]: next(found) for row in rows}) for block, rows in work
        ]
    return "".join(map(format_m2, blocks))
