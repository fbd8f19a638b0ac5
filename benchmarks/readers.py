"""Each reader alone, on one core, at two sizes ten times apart. The text is that of W&I-train."""

import csv
import json
import tempfile
import time
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.measure import Result, reference_data
from benchmarks.varied_essays import learner_sentences, markup
from redraft.corpora.formats import FORMATS
from redraft.corpora.m2 import format_m2
from redraft.pipelines.chunks import plan_chunks
from redraft.pipelines.source import Source
from redraft.scoring.token_edits import to_block

SIZES = 20_000, 200_000


def write_files(sentences: list[Any], count: int, folder: Path) -> Iterator[tuple[str, list[Path]]]:
    """A record is a sentence in every format."""

    def lines(name: str, convert: Any, head: str = "", tail: str = "") -> Path:
        texts = [convert(sentence) for sentence in sentences]
        body = "".join(
            f"{text.replace('@N@', str(n))}\n" for n, text in enumerate(islice(cycle(texts), count))
        )
        (folder / name).write_text(head + body + tail, encoding="utf-8")
        return folder / name

    def sgml(x: Any) -> str:
        mistakes = "".join(
            f'<MISTAKE start_par="0" start_off="{a}" end_par="0" end_off="{b}">'
            f"<CORRECTION>{text}</CORRECTION></MISTAKE>"
            for a, b, text, _ in x.edits
        )
        return f'<DOC nid="@N@"><TEXT><P>{x.source}</P></TEXT><ANNOTATION>{mistakes}</ANNOTATION></DOC>'

    rows = [{"source": x.source, "target": x.target} for x in islice(cycle(sentences), count)]
    with (folder / "a.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in (rows[0], *(row.values() for row in rows)):
        sheet.append(list(row))
    book.save(folder / "a.xlsx")
    pq.write_table(pa.Table.from_pylist(rows), folder / "a.parquet")

    yield "bea", [lines("a.json", lambda x: json.dumps({"text": x.source, "edits": [[0, x.edits]]}))]
    yield (
        "clc-xml",
        [lines("a.xml", lambda x: f"<coded_answer><p>{markup(x)}</p></coded_answer>", "<a>", "</a>")],
    )
    yield "nucle-sgml", [lines("a.sgml", sgml)]
    yield "m2", [lines("a.m2", lambda x: format_m2(to_block(x.source, {0: x.edits}, "en")))]
    yield "parallel", [lines("a.src", lambda x: x.source), lines("a.ref", lambda x: x.target)]
    yield "pairs", [lines("a.jsonl", lambda x: json.dumps({"source": x.source, "target": x.target}))]
    yield from (("pairs", [folder / name]) for name in ("a.csv", "a.xlsx", "a.parquet"))
    yield "jwtd", [lines("b.jsonl", lambda x: json.dumps({"pre_text": x.source, "post_text": x.target}))]
    yield "wiki40b", [lines("c.jsonl", lambda x: json.dumps({"text": f"_START_PARAGRAPH_\n{x.target}"}))]
    yield "text", [lines("a.txt", lambda x: x.target)]


def results() -> Iterator[Result]:
    sentences = [x for x in learner_sentences(reference_data()) if x.target and "\n" not in x.target][
        : SIZES[0]
    ]
    seconds: dict[str, list[float]] = {}
    for count in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            for layout, paths in write_files(sentences, count, Path(folder)):
                source, start = (
                    Source(format=layout, language="en", files={"train": paths}),
                    time.perf_counter(),
                )
                read = sum(
                    1 for x in plan_chunks("s", source) for _ in FORMATS[layout].read(x.pieces, source)
                )
                seconds.setdefault(f"{layout}, {paths[0].suffix}", []).append(time.perf_counter() - start)
                assert read == count, (layout, read)
    for name, (small, large) in seconds.items():
        yield Result(f"read {name}", large, remark=f"{large / small:.1f} times the time of a tenth")
