"""`manifest.json`: what a corpus holds, and how it was made."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel

from redraft.corpora.places import Location
from redraft.corpora.versioned import damaged, read_versioned

FORMAT_VERSION = 1
MANIFEST = "manifest.json"


def _check_inner(path: str) -> str:
    """A rebuild deletes the files that the old manifest lists, so none may lie outside the folder."""
    if Path(path).anchor or ".." in Path(path).parts:
        raise ValueError(f"{path} is outside the corpus folder")
    return path


InnerPath = Annotated[str, AfterValidator(_check_inner)]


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
            return cls.model_validate(read_versioned(path, "corpus", FORMAT_VERSION))
        except ValueError as error:
            raise damaged(path, "corpus", error) from error

    @property
    def licences(self) -> dict[str, str]:
        """By source, as the recipe names them."""
        sources = self.recipe.get("sources", {})
        return {name: sources[name]["licence"] for name in self.sources if sources[name].get("licence")}

    def shards(self) -> list[Shard]:
        splits = [split for table in self.tables.values() for split in table.splits.values()]
        return [shard for split in splits for shard in split.shards]
