"""A split of a table, tokenised once into memory-mapped files."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from redraft.corpora.atomic import replacing
from redraft.corpora.corpus import Corpus
from redraft.corpora.digests import digest
from redraft.corpora.manifest import Shard
from redraft.training.vocabulary import Vocabulary

ROWS_AT_ONCE = 1024  # the tokenizer's encodings take about a hundred bytes a token


@dataclass(frozen=True)
class TokenisedSplit:
    tokens: NDArray[np.int32]  # each row's texts in turn
    offsets: NDArray[np.int64]  # (rows * texts + 1,): where each text starts
    texts: int

    def __getitem__(self, row: int) -> list[list[int]]:
        bounds = self.offsets[row * self.texts : (row + 1) * self.texts + 1].tolist()
        return [self.tokens[start:end].tolist() for start, end in pairwise(bounds)]

    def lengths(self) -> NDArray[np.int32]:
        """(rows, texts)."""
        return np.diff(self.offsets).astype(np.int32).reshape(-1, self.texts)


@dataclass(frozen=True)
class TokenCache:
    """Files are named for their content. A split's shards share a pair, as each map holds a file open."""

    folder: Path
    corpus: Corpus
    vocabulary: Vocabulary

    def open(self, table: str, split: str, columns: tuple[str, ...], context: int = 0) -> TokenisedSplit:
        """A row's texts are its `columns`, then its last `context` sentences, with empty ones for those it lacks."""
        shards = self.corpus.split(table, split).shards
        name = digest(self.vocabulary.fingerprint, columns, context, [shard.sha256 for shard in shards])
        tokens, offsets = self.folder / f"{name}.tokens", self.folder / f"{name}.offsets"
        if not (tokens.exists() and offsets.exists()):
            self._write(self._texts(shards, columns, context), tokens, offsets)
        # An empty file cannot be mapped, and slicing a plain array is quicker than slicing a memmap.
        ids = np.memmap(tokens, np.int32, "r") if tokens.stat().st_size else np.empty(0, np.int32)
        return TokenisedSplit(
            np.asarray(ids), np.asarray(np.memmap(offsets, np.int64, "r")), len(columns) + context
        )

    def _write(self, batches: Iterator[list[str]], tokens: Path, offsets: Path) -> None:
        with (
            replacing(tokens) as new_tokens,
            replacing(offsets) as new_offsets,
            new_tokens.open("wb") as token_file,
            new_offsets.open("wb") as offset_file,
        ):
            ends = np.zeros(1, np.int64)
            offset_file.write(ends.tobytes())
            for texts in batches:
                # A sentence is often its own target, and the next one's context.
                distinct = list(dict.fromkeys(texts))
                ids = dict(zip(distinct, self.vocabulary.encode(distinct), strict=True))
                ends = ends[-1] + np.cumsum([len(ids[text]) for text in texts], dtype=np.int64)
                token_file.write(
                    np.fromiter(chain.from_iterable(ids[text] for text in texts), np.int32).tobytes()
                )
                offset_file.write(ends.tobytes())

    def _texts(self, shards: list[Shard], columns: tuple[str, ...], context: int) -> Iterator[list[str]]:
        for shard in shards:
            table = self.corpus.read(shard, [*columns, "context"] if context else columns)
            for start in range(0, len(table), ROWS_AT_ONCE):
                texts = []
                for row in table.slice(start, ROWS_AT_ONCE).to_pylist():
                    texts += [row[column] for column in columns]
                    texts += ([""] * context + row["context"])[-context:] if context else []
                yield texts
