"""A finished corpus, as its readers see it."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from redraft.corpora.errors import RedraftError, unknown
from redraft.corpora.manifest import MANIFEST, Manifest, Shard, Table, TableSplit
from redraft.corpora.places import Location, at_once, files_under, locate, name_in, read_bytes, sha256


def parse_parquet(content: bytes, columns: Sequence[str] | None = None) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(content)).read(columns, use_threads=False)


@dataclass(frozen=True)
class Corpus:
    """A finished corpus folder."""

    path: Location
    manifest: Manifest

    @classmethod
    def open(cls, path: "str | Location | Corpus") -> "Corpus":
        if isinstance(path, Corpus):
            return path
        folder = locate(path)
        if not (folder / MANIFEST).is_file():
            cause = f"it has no {MANIFEST}. Run `redraft build`" if folder.exists() else "no such folder"
            raise RedraftError(f"{folder}: not a finished corpus: {cause}.")
        return cls(folder, Manifest.load(folder / MANIFEST))

    @property
    def fingerprint(self) -> str:
        """Equal for corpora with the same shards, wherever they lie."""
        listing = "".join(f"{shard.path} {shard.sha256}\n" for shard in self.manifest.shards())
        return hashlib.sha256(listing.encode()).hexdigest()

    def verify(self) -> list[str]:
        """How the folder differs from its manifest. A stray shard counts, since a glob would read it."""
        shards = {shard.path: shard.sha256 for shard in self.manifest.shards()}
        folders = [self.path / name for name in ("rejects", *self.manifest.tables)]
        present = {name_in(self.path, path) for folder in folders for path in files_under(folder)}
        names = [name for name in shards if name in present]
        hashes = at_once(lambda name: sha256(self.path / name), names)
        faults = {
            "missing": [name for name in (*shards, *self.manifest.rejects) if name not in present],
            "changed since the build": [
                x for x, found in zip(names, hashes, strict=True) if found != shards[x]
            ],
            "not in the manifest": sorted(
                name for name in present - shards.keys() if name.endswith(".parquet")
            ),
        }
        return [f"{self.path / name}: {fault}" for fault, found in faults.items() for name in found]

    def table(self, name: str) -> Table:
        if name not in self.manifest.tables:
            raise RedraftError(f"{self.path}: {unknown('table', name, self.manifest.tables)}")
        return self.manifest.tables[name]

    def split(self, table: str, split: str) -> TableSplit:
        splits = self.table(table).splits
        if split not in splits:
            raise RedraftError(f"{self.path}: table {table}: {unknown('split', split, splits)}")
        return splits[split]

    def read(self, shard: Shard, columns: Sequence[str] | None = None) -> pa.Table:
        """One shard, whole; a shard holds a few megabytes of text."""
        path = self.path / shard.path
        try:
            content = read_bytes(path)
        except OSError as error:
            raise RedraftError(f"{path}: cannot read this shard: {error}") from error
        if hashlib.sha256(content).hexdigest() != shard.sha256:
            raise RedraftError(
                f"{path}: this shard is damaged, or the corpus has been rebuilt since it was opened."
            )
        return parse_parquet(content, columns)

    def rows(self, table: str, split: str, columns: Sequence[str] | None = None) -> Iterator[dict[str, Any]]:
        """The rows of a split, in order."""
        for shard in self.split(table, split).shards:
            yield from self.read(shard, columns).to_pylist()
