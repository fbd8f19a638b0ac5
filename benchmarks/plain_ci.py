"""The peer: the script that one would write for `ci` and `unpaired`, a fugashi loop over each paragraph.

Usage: python -m benchmarks.plain_ci WIKI.parquet OUT
"""

import re
import sys
from pathlib import Path

import fugashi
import pyarrow as pa
import pyarrow.parquet as pq

from redraft.corpora.examples import SCHEMA


def delete_conjunctions(tagger: fugashi.Tagger, paragraph: str) -> tuple[str, list[dict[str, object]]]:
    source, edits = "", []
    for word in tagger(paragraph):
        source += word.white_space
        if word.feature.pos1 == "接続詞":
            edits.append({"start": len(source), "end": len(source), "text": word.surface, "type": "接続詞"})
        else:
            source += word.surface
    return source, edits


def main(wiki: str, out: str) -> None:
    tagger = fugashi.Tagger()
    Path(out).mkdir(exist_ok=True)
    writers = {
        v: pq.ParquetWriter(f"{out}/{v}.parquet", SCHEMA, compression="zstd") for v in ("ci", "unpaired")
    }
    for batch in pq.ParquetFile(wiki).iter_batches(1000):
        rows: dict[str, list[dict[str, object]]] = {view: [] for view in writers}
        for article in batch.to_pylist():
            name = article["wikidata_id"]
            bodies = re.findall(r"_START_PARAGRAPH_\n([^\n]+)", article["text"])
            for position, paragraph in enumerate(p for body in bodies for p in body.split("_NEWLINE_")):
                source, edits = delete_conjunctions(tagger, paragraph)
                row = {"id": f"{name}:{position}", "doc_id": name, "record_id": name, "position": position}
                row |= {"annotator": 0, "language": "ja", "context": [], "source_gap": "", "target_gap": ""}
                row |= {"source": source if edits else paragraph, "target": paragraph, "edits": edits}
                row["switches"] = ["[gec_off]", "[ci_on]" if edits else "[ci_off]", "[other_off]"]
                rows["ci" if edits else "unpaired"].append(row)
        for view, writer in writers.items():
            writer.write_table(pa.Table.from_pylist(rows[view], SCHEMA))
    for writer in writers.values():
        writer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
