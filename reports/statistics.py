"""What a table's rows are like, counted over all of them."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from redraft.corpora.corpus import Corpus
from redraft.corpora.places import read_bytes

# Where each bin begins. Lengths are in characters, and each bin is half as wide again as the last.
LENGTHS = (0, 12, 18, 27, 40, 60, 90, 135, 200, 300, 450, 670, 1000, 1500, 2250)
EDITS = (0, 1, 2, 3, 4, 5, 10, 20, 50)
_REJECTS_SHOWN = 3  # of each reason
_MATCHED = re.compile(r"(?:matches|like) ([^/]+)/([^/]+)/")


def _zeros(bins: tuple[int, ...]) -> Any:
    return field(default_factory=lambda: np.zeros(len(bins), np.int64))


@dataclass
class Statistics:
    rows: int = 0
    changed: int = 0  # rows with a correction
    characters: int = 0  # of the sources
    lengths: NDArray[np.int64] = _zeros(LENGTHS)  # noqa: RUF009
    edits: NDArray[np.int64] = _zeros(EDITS)  # noqa: RUF009 (rows, by their number of corrections)
    operations: Counter[str] = field(default_factory=Counter)
    types: Counter[str] = field(default_factory=Counter)

    @property
    def corrections(self) -> int:
        return self.operations.total() - self.operations["marked only"]

    def add(self, rows: pa.Table) -> None:
        lengths = pc.utf8_length(rows["source"]).to_numpy()
        lists = rows["edits"].combine_chunks()
        edits, owners = pc.list_flatten(lists), pc.list_parent_indices(lists).to_numpy()
        corrects = edits.field("text").is_valid().to_numpy(zero_copy_only=False)
        adds = pc.binary_length(edits.field("text")).fill_null(0).to_numpy() > 0
        removes = edits.field("end").to_numpy() > edits.field("start").to_numpy()
        per_row = np.bincount(owners[corrects], minlength=len(rows))
        self.rows += len(rows)
        self.changed += int(np.count_nonzero(per_row))
        self.characters += int(lengths.sum())
        self.lengths += _histogram(lengths, LENGTHS)
        self.edits += _histogram(per_row, EDITS)
        kinds = {
            "replace": adds & removes,
            "insert": adds & ~removes,
            "delete": corrects & ~adds,
            "marked only": ~corrects,
        }
        self.operations += Counter({name: int(mask.sum()) for name, mask in kinds.items()})
        self.types += Counter(
            {x["values"]: x["counts"] for x in edits.field("type").drop_null().value_counts().to_pylist()}
        )


def _histogram(values: NDArray[np.integer], bins: tuple[int, ...]) -> NDArray[np.intp]:
    return np.bincount(np.searchsorted(bins, values, "right") - 1, minlength=len(bins))


def describe(corpus: Corpus, table: str) -> Statistics:
    found = Statistics()
    for split in corpus.table(table).splits.values():
        for shard in split.shards:
            found.add(corpus.read(shard, ["source", "edits"]))
    return found


@dataclass
class Rejects:
    # Rows, by table, what they matched, and reason.
    leaks: Counter[tuple[str, str, str]] = field(default_factory=Counter)
    examples: dict[tuple[str, str], list[dict[str, Any]]] = field(default_factory=dict)  # by table and reason


def describe_rejects(corpus: Corpus) -> Rejects:
    found = Rejects()
    for table, reject in _rejects(corpus):
        shown = found.examples.setdefault((table, reject["reason"]), [])
        if len(shown) < _REJECTS_SHOWN and all(x["record"] != reject["record"] for x in shown):
            shown.append(reject)
        if reject["reason"].endswith("leak") and (match := _MATCHED.search(reject["detail"])):
            found.leaks[table, f"{match[1]}, {match[2]}", reject["reason"]] += 1
    return found


def _rejects(corpus: Corpus) -> Iterator[tuple[str, dict[str, Any]]]:
    for name in corpus.manifest.rejects:
        for line in read_bytes(corpus.path / name).splitlines():
            yield name.split("/")[1], orjson.loads(line)
