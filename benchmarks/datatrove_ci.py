"""The peer: datatrove on two workers, running Redraft's paragraph functions and its own MinHash duplicate removal.

Usage: python -m benchmarks.datatrove_ci FOLDER_OF_TWO_PARQUET_FILES OUT
"""

import sys

from datatrove.data import Document as Row
from datatrove.executor import LocalPipelineExecutor
from datatrove.pipeline.dedup import minhash
from datatrove.pipeline.readers import ParquetReader
from datatrove.pipeline.writers import ParquetWriter
from datatrove.utils.word_tokenizers import WordTokenizer
from xxhash import xxh64_intdigest

# Redraft's own n-grams and bands, which are less work than datatrove's defaults and its Japanese tokenizer.
CONFIG = minhash.MinhashConfig(n_grams=3, num_buckets=12, hashes_per_bucket=5)


class Characters(WordTokenizer):
    word_tokenize = staticmethod(list)
    sent_tokenize = span_tokenize = None


def shingle_hash(text):
    """datatrove's own passes a string, which xxhash 4 refuses."""
    return xxh64_intdigest(text.encode())


def paragraph_rows(articles, rank=0, world_size=1):
    from redraft.corpora import documents, examples, paragraphs
    from redraft.corpora.formats.wiki40b import _article
    from redraft.corpora.languages.lexicon import Lexicon

    view = paragraphs.ConjunctionView()
    lexicon = Lexicon.bundled("ja")
    for row in articles:
        article = _article(documents.Origin("", 0), {"text": row.text})
        for paragraph in paragraphs.split_paragraphs(article):
            pair = paragraphs.conjunction_example(paragraph, "ja", view, lexicon, 0)
            has = isinstance(pair, examples.Example)
            edits = repr([tuple(edit) for edit in pair.edits]) if has else ""
            about = {
                "view": "ci" if has else "unpaired",
                "source": pair.source if has else "",
                "edits": edits,
            }
            yield Row(paragraph.text, f"{row.id}:{paragraph.position}", metadata=about)


def main(wiki: str, out: str) -> None:
    def run(name: str, tasks: int, *steps: object) -> None:
        LocalPipelineExecutor(list(steps), tasks=tasks, workers=2, logging_dir=f"{out}/logs/{name}").run()

    staged = ParquetWriter(f"{out}/staged", compression="lz4", expand_metadata=True)
    sign = minhash.MinhashDedupSignature(f"{out}/signatures", CONFIG, Characters())
    sign._hash_func = shingle_hash
    run("sign", 2, ParquetReader(wiki, id_key="wikidata_id"), paragraph_rows, staged, sign)
    buckets = minhash.MinhashDedupBuckets(
        f"{out}/signatures", f"{out}/pairs", config=CONFIG, lines_to_buffer=1000
    )
    run("pair", CONFIG.num_buckets, buckets)
    run(
        "cluster",
        1,
        minhash.MinhashDedupCluster(f"{out}/pairs", f"{out}/drops", CONFIG, lines_to_buffer=1000),
    )
    final = ParquetWriter(f"{out}/corpus", "${view}/${rank}.parquet", "zstd", expand_metadata=True)
    run("write", 2, ParquetReader(f"{out}/staged"), minhash.MinhashDedupFilter(f"{out}/drops"), final)


if __name__ == "__main__":
    main(*sys.argv[1:])
