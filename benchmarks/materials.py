"""The corpora and models that the benchmarks work on. They are made once, and kept in `out/bench`."""

import os
import shutil
from functools import cache
from itertools import groupby
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from benchmarks.measure import REDRAFT, measure, reference_data

HERE = Path(__file__).parent
FOLDER = HERE.parent / "out/bench"


@cache
def folder() -> Path:
    """With the recipes, and links to the data that they name."""
    shutil.copytree(HERE / "recipes", FOLDER, dirs_exist_ok=True)
    data = reference_data()
    for target in data / "en", data / "ja", HERE.parent / "pipelines/recipes/sample":
        (FOLDER / target.name).unlink(missing_ok=True)
        (FOLDER / target.name).symlink_to(target)
    # Long pairs: each article's paragraphs, put together again.
    rows = pq.read_table(data / "en/kyoto_revisions/train.parquet").to_pylist()
    articles = [list(own) for _, own in groupby(rows, lambda row: row["article"])]
    columns = {
        side: ["\n".join(row[side] for row in own) for own in articles] for side in ("source", "target")
    }
    pq.write_table(pa.table(columns), FOLDER / "articles.parquet")
    return FOLDER


@cache
def corpus(size: str) -> Path:
    measure(REDRAFT, "build", f"{size}.yaml", "--out", size, folder=folder())
    return FOLDER / size


def english_model() -> Path:
    """`REDRAFT_BENCH_MODEL` may name another plain model that started from BART."""
    return Path(os.environ.get("REDRAFT_BENCH_MODEL") or _trained("bart")).absolute()


def japanese_model() -> Path:
    return _trained("pointer")


def _trained(name: str) -> Path:
    if not (FOLDER / name / "model/config.json").exists():
        measure(REDRAFT, "train", f"{name}.yaml", "--corpus", corpus("large"), "--out", name, folder=folder())
    return FOLDER / name
