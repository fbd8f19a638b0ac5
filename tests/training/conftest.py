import hashlib
import itertools

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import torch

from redraft.corpora.corpus import Corpus
from redraft.corpora.manifest import MANIFEST, Counts, Manifest, Shard, Table, TableSplit
from redraft.training.vocabulary import Vocabulary, VocabularySettings
from tests.training.toys import TINY_RECIPE

SWITCHES = ["gec", "ci"]


@pytest.fixture(autouse=True)
def one_seeded_thread():
    torch.set_num_threads(1)
    torch.manual_seed(0)


@pytest.fixture(scope="session")
def letters():
    """One token for each ASCII character, so that a text's length is its number of tokens."""
    return Vocabulary.learn(["abcdefgh"], VocabularySettings(kind="characters", min_count=1)).with_switches(
        SWITCHES
    )


@pytest.fixture
def write_corpus(tmp_path):
    """Write `{table: {split: [(source, target, *context), ...]}}`.

    A table's name may begin with `ja-`, or with a switch that is on for it, and may end with its view.
    """
    numbers = itertools.count()

    def write_split(folder, table, split, pairs, shard_rows):
        (folder / table / split).mkdir(parents=True)
        shards = []
        for start in range(0, len(pairs), shard_rows):
            rows = [
                {"source": s, "target": t, "context": c} for s, t, *c in pairs[start : start + shard_rows]
            ]
            path = f"{table}/{split}/{start}.parquet"
            pq.write_table(pa.Table.from_pylist(rows), folder / path)
            digest = hashlib.sha256((folder / path).read_bytes()).hexdigest()
            shards.append(Shard(path=path, rows=len(rows), sha256=digest))
        return TableSplit(counts=Counts(read=len(pairs), kept=len(pairs)), notes={}, shards=shards)

    def write(tables, shard_rows=50):
        folder = tmp_path / f"corpus-{next(numbers)}"
        entries = {
            name: Table(
                source=name,
                view=name.rpartition("-")[2] if name.endswith(("-document", "-unpaired")) else "whole",
                language="ja" if name.startswith("ja-") else "en",
                tasks=[switch for switch in SWITCHES if switch in name.split("-")],
                context=2 if name.endswith("-document") else 0,
                splits={
                    split: write_split(folder, name, split, rows, shard_rows)
                    for split, rows in splits.items()
                },
            )
            for name, splits in tables.items()
        }
        manifest = Manifest(recipe={}, switches=SWITCHES, versions={}, sources={}, tables=entries, rejects=[])
        (folder / MANIFEST).write_text(manifest.model_dump_json())
        return Corpus.open(folder)

    return write


@pytest.fixture
def recipe(tmp_path):
    (tmp_path / "recipe.yaml").write_text(TINY_RECIPE)
    return tmp_path / "recipe.yaml"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"
