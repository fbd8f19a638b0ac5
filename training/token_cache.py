"""A split of a table, tokenised once into memory-mapped files."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from redraft.corpora.manifest import Corpus, Shard
from redraft.training.vocabulary import Vocabulary

COLUMNS = ("source", "target")
ROWS_AT_ONCE = 1024  # the tokenizer's encodings take about a hundred bytes a token


@dataclass(frozen=True)
class Example:
    """Token ids, with no start or end token."""

    source: list[int]
    target: list[int]


@dataclass(frozen=True)
class TokenisedSplit:
    tokens: NDArray[np.int32]  # each row's columns in turn
    offsets: NDArray[np.int64]  # (rows * columns + 1,): where each text starts

    def __getitem__(self, row: int) -> Example:
        start, middle, end = self.offsets[row * len(COLUMNS) : (row + 1) * len(COLUMNS) + 1]
        return Example(self.tokens[start:middle].tolist(), self.tokens[middle:end].tolist())

    def lengths(self) -> NDArray[np.int32]:
        """(rows,): the tokens of each row's longer side."""
        longer: NDArray[np.int64] = np.diff(self.offsets).reshape(-1, len(COLUMNS)).max(axis=1)
        return longer.astype(np.int32)


@dataclass(frozen=True)
class TokenCache:
    """Files are named for their content. A split's shards share a pair, as each map holds a file open."""

    folder: Path
    corpus: Corpus
    vocabulary: Vocabulary

    def open(self, table: str, split: str) -> TokenisedSplit:
        shards = self.corpus.split(table, split).shards
        content = [self.vocabulary.fingerprint, *COLUMNS, *(shard.sha256 for shard in shards)]
        name = hashlib.sha256(" ".join(content).encode()).hexdigest()[:32]
        tokens, offsets = self.folder / f"{name}.tokens", self.folder / f"{name}.offsets"
        if not (tokens.exists() and offsets.exists()):
            self._write(shards, tokens, offsets)
        # An empty file cannot be mapped, and slicing a plain array is quicker than slicing a memmap.
        ids = np.memmap(tokens, np.int32, "r") if tokens.stat().st_size else np.empty(0, np.int32)
        return TokenisedSplit(np.asarray(ids), np.asarray(np.memmap(offsets, np.int64, "r")))

    def _write(self, shards: list[Shard], tokens: Path, offsets: Path) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        partial = {path: path.with_name(f"{path.name}.partial") for path in (tokens, offsets)}
        with partial[tokens].open("wb") as token_file, partial[offsets].open("wb") as offset_file:
            ends = np.zeros(1, np.int64)
            offset_file.write(ends.tobytes())
            for texts in self._texts(shards):
                encoded = self.vocabulary.encode(texts)
                ends = ends[-1] + np.cumsum([len(ids) for ids in encoded], dtype=np.int64)
                token_file.write(np.fromiter(chain.from_iterable(encoded), np.int32).tobytes())
                offset_file.write(ends.tobytes())
        for path, written in partial.items():
            written.replace(path)

    def _texts(self, shards: list[Shard]) -> Iterator[list[str]]:
        for shard in shards:
            table = self.corpus.read(shard, COLUMNS)
            for start in range(0, len(table), ROWS_AT_ONCE):
                yield [
                    row[column] for row in table.slice(start, ROWS_AT_ONCE).to_pylist() for column in COLUMNS
                ]
