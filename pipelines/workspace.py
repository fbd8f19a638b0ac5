"""The folder through which a build's three jobs hand on their work, and in which a later build finds it done."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from pydantic import BaseModel

from redraft.corpora.atomic import write_bytes
from redraft.corpora.digests import digest
from redraft.corpora.formats.pieces import Piece
from redraft.corpora.locks import Busy, hold
from redraft.corpora.places import Location, at_once, copy, files_under, name_in, read_bytes, remove
from redraft.pipelines.batches import Part
from redraft.pipelines.chunks import Chunk
from redraft.pipelines.recipe import Recipe, table_name
from redraft.pipelines.shards import RECEIPT, Receipt, part_file

M = TypeVar("M", bound=BaseModel)
_DONE = "done"


class Staged(NamedTuple):
    """The candidate rows of one batch in one view."""

    view: str
    receipt: Receipt

    @property
    def part(self) -> Part:
        return self.receipt.part

    @property
    def table(self) -> str:
        return table_name(self.part.source, self.view)


@dataclass(frozen=True)
class Workspace:
    path: Location
    keys: Mapping[str, str]  # by source: a hash of all that its candidate rows depend on
    key: str  # of all that the corpus depends on

    def extracted(self, source: str) -> Location:
        return self.path / "extracted" / self.keys[source]

    def intake(self, source: str) -> Location:
        """What the reader made of a source's records."""
        return self.extracted(source) / "intake"

    def staged(self, source: str, view: str) -> Location:
        """A table's candidate rows, with their keys and fingerprints."""
        return self.extracted(source) / view

    def judged(self, table: str) -> Location:
        """A table's verdicts. A job that outlived its own build cannot overwrite those of the next."""
        return self.path / "judged" / self.key / table

    def published(self, table: str) -> Location:
        """A table's final shards and rejects, to which the corpus folder links."""
        return self.path / "published" / table

    def extracting(self, key: str) -> AbstractContextManager[object]:
        """Keeps a build of another recipe from pruning this work while it is being done."""
        return hold(
            self.path / "locks" / key, f"{self.path.parent}: another process is extracting this source."
        )

    def unread(self, chunks: Sequence[Chunk]) -> list[Chunk]:
        markers = {path for source in self.keys for path in files_under(self.extracted(source) / _DONE)}
        return [chunk for chunk in chunks if self._marker(chunk) not in markers]

    def mark_read(self, chunks: Sequence[Chunk]) -> None:
        at_once(lambda chunk: write_bytes(self._marker(chunk), b""), chunks)

    def _marker(self, chunk: Chunk) -> Location:
        return self.extracted(chunk.source) / _DONE / f"{chunk.split}-{chunk.number}"

    def within_reach(self, chunks: Sequence[Chunk]) -> Sequence[Chunk]:
        """Where the workspace is in a bucket, workers on other machines read local inputs from copies in it."""
        if isinstance(self.path, Path):
            return chunks
        copies: dict[Location, Location] = {}

        def moved(source: str, piece: Piece) -> Piece:
            name, path, _ = piece.file
            if not isinstance(path, Path):
                return piece
            copies[there := self.extracted(source) / "inputs" / digest(name) / path.name] = path
            return piece._replace(file=piece.file._replace(path=there))

        chunks = [chunk._replace(pieces=[moved(chunk.source, x) for x in chunk.pieces]) for chunk in chunks]
        at_once(lambda there: copy(copies[there], there), copies)
        return chunks

    def staged_parts(self, recipe: Recipe) -> list[Staged]:
        """In the order of the recipe, and then of the input."""
        return [
            Staged(view, receipt)
            for name, source in recipe.sources.items()
            for view in source.views.chosen()
            for split in source.splits
            for receipt in load_receipts(Receipt, self.staged(name, view), split)
        ]

    def forget(self, key: str) -> None:
        for folder in f"extracted/{key}/{_DONE}", f"extracted/{key}":  # no marker may outlive its rows
            remove(self.path, files_under(self.path / folder))

    def prune(self, needed: Collection[Location]) -> None:
        """Delete the work that the present corpus does not rest on. `needed` are the stems of its published files."""
        extracted = self.path / "extracted"
        keys = {name_in(extracted, path).partition("/")[0] for path in files_under(extracted)}
        for key in keys - set(self.keys.values()):
            with suppress(Busy), self.extracting(key):
                self.forget(key)
        published = files_under(self.path / "published")
        unused = [path for path in published if path.parent / path.name.partition(".")[0] not in needed]
        remove(self.path, [*unused, *files_under(self.path / "judged")])


def save_receipt(folder: Location, part: Part, receipt: BaseModel) -> None:
    write_bytes(part_file(folder, part, RECEIPT), receipt.model_dump_json().encode())


def load_receipts(kind: type[M], folder: Location, split: str) -> list[M]:
    """In the order of the input."""
    paths = [path for path in files_under(folder / split) if path.suffix == RECEIPT]
    return [kind.model_validate_json(content) for content in at_once(read_bytes, paths)]
