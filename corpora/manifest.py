"""`manifest.json`, and a finished corpus as its readers see it."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import AfterValidator, BaseModel

from redraft.corpora.errors import RedraftError, unknown
from redraft.corpora.places import Location, at_once, files_under, locate, name_in, read_bytes, sha256

FORMAT_VERSION = 1
MANIFEST = "manifest.json"


def _check_inner(path: str) -> str:
    """A rebuild deletes the files that the old manifest lists, so none may lie outside the folder."""
    if Path(path).anchor or ".." in Path(path).parts:
        raise ValueError(f"{path} is outside the corpus folder")
    return path


InnerPath = Annotated[str, AfterValidator(_check_inner)]


def parse_parquet(content: bytes, columns: Sequence[str] | None = None) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(content)).read(columns, use_threads=False)


class Counts(BaseModel):
    """Where the candidates went: read = kept + skipped + rejected, the last two by reason."""

    read: int = 0
    kept: int = 0
    skipped: dict[str, int] = {}
    rejected: dict[str, int] = {}

    def totals(self) -> tuple[int, int, int, int]:
        return self.read, self.kept, sum(self.skipped.values()), sum(self.rejected.values())


class InputFile(BaseModel):
    path: str
    size: int
    sha256: str


class Shard(BaseModel):
    path: InnerPath
    rows: int
    sha256: str


class SourceSplit(BaseModel):
    files: list[InputFile]
    documents: Counts
    edits: Counts


class TableSplit(BaseModel):
    counts: Counts
    notes: dict[str, int]  # what the view changed in the rows that it made, such as joins left out
    shards: list[Shard]


class Table(BaseModel):
    source: str
    view: str
    language: str
    tasks: list[str]  # the switches that are on
    context: int  # the most sentences that a row's context holds
    tokenised: bool = False
    synthetic: bool = False  # its errors were injected
    aligned: bool = False  # its edits are no annotator's, but found by alignment
    splits: dict[str, TableSplit]

    def label(self, name: str) -> str:
        """Its name, as it is shown."""
        return f"{name} (synthetic)" if self.synthetic else name


class Manifest(BaseModel):
    format_version: int = FORMAT_VERSION
    build_key: str = ""  # a hash of the recipe, the inputs and the code
    recipe: dict[str, Any]
    switches: list[str]
    versions: dict[str, str]
    resources: list[InputFile] = []  # lexicons and learned errors
    bounds: list[InputFile] = []
    downloads: list[InputFile] = []  # the archives and files that URLs gave
    missing: list[str] = []  # the optional sources that were given no files
    sources: dict[str, dict[str, SourceSplit]]
    tables: dict[str, Table]
    rejects: list[InnerPath]

    @classmethod
    def load(cls, path: Location) -> "Manifest":
        try:
            stored = json.loads(path.read_bytes())
            if stored["format_version"] > FORMAT_VERSION:
                raise RedraftError(
                    f"{path}: the corpus has format version {stored['format_version']}, and this Redraft "
                    f"reads up to {FORMAT_VERSION}. Upgrade Redraft."
                )
            return cls.model_validate(stored)
        except (ValueError, KeyError, TypeError) as error:
            raise RedraftError(f"{path}: not a Redraft manifest, or a damaged one: {error}") from error

    @property
    def licences(self) -> dict[str, str]:
        """By source, as the recipe names them."""
        sources = self.recipe.get("sources", {})
        return {name: sources[name]["licence"] for name in self.sources if sources[name].get("licence")}

    def shards(self) -> list[Shard]:
        splits = [split for table in self.tables.values() for split in table.splits.values()]
        return [shard for split in splits for shard in split.shards]


@dataclass(frozen=True)
class Corpus:
    """A finished corpus folder."""

    path: Location
    manifest: Manifest

    @classmethod
    def open(cls, path: str | Location) -> "Corpus":
        folder = locate(path)
        if not (folder / MANIFEST).is_file():
            raise RedraftError(f"{folder}: not a finished corpus: it has no {MANIFEST}. Run `redraft build`.")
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
