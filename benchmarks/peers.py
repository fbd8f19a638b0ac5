"""What a researcher would write with the usual libraries, for the jobs of `commands.py` that have no peer tool.

Usage: python peers.py FUNCTION ARGUMENT ...
"""

import difflib
import re
import sys
from pathlib import Path
from typing import Any


def _rows(path: str) -> list[dict[str, Any]]:
    from pyarrow import json, parquet

    return (parquet.read_table if path.endswith(".parquet") else json.read_json)(path).to_pylist()


def _write(rows: list[dict[str, Any]]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    Path("scratch").mkdir(exist_ok=True)
    pq.write_table(pa.Table.from_pylist(rows), "scratch/rows.parquet", compression="zstd")


def _table(corpus: str, table: str) -> Any:
    import datasets

    return datasets.load_dataset(corpus, table, split="train", cache_dir="scratch/cache")


def english_ci(path: str) -> None:
    """spaCy's rule-based sentences, and Redraft's lexicon."""
    import spacy

    lexicon = (Path(__file__).parents[1] / "corpora/languages/connectives-en.tsv").read_text().splitlines()
    opener = re.compile(f"(?:{'|'.join(re.escape(x.split(chr(9))[0]) for x in lexicon if chr(9) in x)}), ")
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    bodies = (body for row in _rows(path) for body in re.findall(r"_START_PARAGRAPH_\n(.+)", row["text"]))
    rows = []
    for doc in nlp.pipe(paragraph for body in bodies for paragraph in body.split("_NEWLINE_")):
        first, *later = [sentence.text_with_ws for sentence in doc.sents] or [""]
        cut = [
            x[hit.end() :][:1].upper() + x[hit.end() + 1 :] if (hit := opener.match(x)) else x for x in later
        ]
        if cut != later:
            rows.append({"source": first + "".join(cut), "target": doc.text})
    _write(rows)


def align(path: str) -> None:
    rows = _rows(path)
    for row in rows:
        sides = (re.findall(r"\w+|\S", row[side]) for side in ("source", "target"))
        row["edits"] = [
            span for kind, *span in difflib.SequenceMatcher(None, *sides).get_opcodes() if kind != "equal"
        ]
    _write(rows)


def to_json(corpus: str, table: str) -> None:
    _table(corpus, table).to_json("scratch/x", force_ascii=False)


def _sample(targets: list[str]) -> list[str]:
    """As much as Redraft learns a vocabulary from."""
    return targets[:: sum(map(len, targets)) // 8_000_000 + 1]


def sentencepiece(corpus: str, table: str) -> None:
    import io

    import pyarrow.parquet as pq
    from sentencepiece import SentencePieceTrainer

    targets = pq.read_table(f"{corpus}/{table}/train", columns=["target"])["target"].to_pylist()
    SentencePieceTrainer.train(
        sentence_iterator=iter(_sample(targets)),
        model_writer=io.BytesIO(),
        model_type="bpe",
        vocab_size=8258,
        hard_vocab_limit=False,
        byte_fallback=True,
    )


def first_step(corpus: str, table: str, start: str = "") -> None:
    """Get a vocabulary, tokenise the table, take a step, and save the model."""
    import torch
    import transformers

    data = _table(corpus, table)
    tokenizer = transformers.AutoTokenizer.from_pretrained("facebook/bart-base")
    if start:
        model = transformers.BartForConditionalGeneration.from_pretrained(start)
    else:
        tokenizer = tokenizer.train_new_from_iterator(_sample(data["target"][:]), 8258)
        sizes = {"layers": 3, "attention_heads": 4, "ffn_dim": 1024}
        shape = {f"{side}_{key}": value for side in ("encoder", "decoder") for key, value in sizes.items()}
        model = transformers.BartForConditionalGeneration(
            transformers.BartConfig(vocab_size=len(tokenizer), d_model=256, **shape)
        )
    data = data.map(
        lambda x: tokenizer(x["source"], text_target=x["target"]),
        batched=True,
        remove_columns=data.column_names,
    )
    optimiser = torch.optim.AdamW(model.parameters(), fused=True)
    model.train()(**transformers.DataCollatorForSeq2Seq(tokenizer)(data.take(12).to_list())).loss.backward()
    optimiser.step()
    model.save_pretrained("scratch/model")


def correct(folder: str, path: str) -> None:
    """The file is taken to hold a sentence a line."""
    import torch
    import transformers

    tokenizer = transformers.AutoTokenizer.from_pretrained("facebook/bart-base")
    fastest = torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    model = transformers.BartForConditionalGeneration.from_pretrained(folder, dtype=fastest)
    lines = sorted(Path(path).read_text(encoding="utf-8").splitlines(), key=len)
    for first in range(0, len(lines), 64):
        batch = tokenizer(lines[first : first + 64], padding=True, return_tensors="pt")
        found = model.generate(**batch, max_new_tokens=batch["input_ids"].shape[1] * 3 // 2 + 16)
        print(*tokenizer.batch_decode(found, skip_special_tokens=True), sep="\n")


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
