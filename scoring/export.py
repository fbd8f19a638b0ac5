"""Writing a table in the formats that the official tools and other toolkits read."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from typing import Literal, NamedTuple, TextIO, get_args

import orjson

from redraft.corpora.atomic import replacing
from redraft.corpora.corpus import Corpus
from redraft.corpora.documents import Level
from redraft.corpora.errors import RedraftError, unknown
from redraft.corpora.levels import Segment, own_level, read_documents
from redraft.corpora.places import Location, locate
from redraft.scoring.references import Types, m2_text, workers_for
from redraft.scoring.tokens import tokenise as cut_tokens

Format = Literal["m2", "parallel", "jsonl"]
Opener = Callable[[Location], TextIO]

_LINE_BREAKS = re.compile("[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]+")  # all that some reader takes for one


class Exported(NamedTuple):
    files: list[Location]
    segments: int
    synthetic: bool


def export(
    corpus: str | Location | Corpus,
    table: str,
    split: str,
    format: Format,
    out: str | Location,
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
    corpus = Corpus.open(corpus)
    about, rows, out = corpus.table(table), corpus.split(table, split).counts.kept, locate(out)
    if not rows:
        raise RedraftError(f"{corpus.path}: the {split} split of {table} has no rows.")
    if out.exists() and out.is_dir() != (format == "parallel"):
        raise RedraftError(f"{out}: --out is a folder for parallel, and a file for m2 and jsonl.")
    level = level or own_level(about.view)
    bounds: list[int] = []
    files: list[Location] = []

    def segments() -> Iterator[Segment]:
        for document in read_documents(corpus, table, split, level):
            bounds.append(len(document))
            yield from document

    with ExitStack() as stack:

        def open_file(path: Location) -> TextIO:
            files.append(path)
            return stack.enter_context(
                stack.enter_context(replacing(path)).open("w", encoding="utf-8", newline="")
            )

        if format == "jsonl":
            open_file(out).writelines(
                orjson.dumps(row).decode() + "\n" for segment in segments() for row in segment
            )
        elif format == "parallel":
            _write_parallel(
                segments(), out, open_file, about.language if tokenise and not about.tokenised else None
            )
        else:
            count = workers_for(workers, rows, own_level(about.view))
            open_file(out).writelines(m2_text(segments(), level, corpus, table, types, count))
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
    return Exported(files, sum(bounds), about.synthetic)


def one_line(text: str) -> str:
    return _LINE_BREAKS.sub(" ", text).strip()


def _write_parallel(
    segments: Iterable[Segment], folder: Location, open_file: Opener, language: str | None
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
            file.write((" ".join(cut_tokens(text, language)) if language else one_line(text)) + "\n")
