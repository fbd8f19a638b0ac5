"""The folder through which a build's three jobs hand on their work, and in which a later build finds it done."""

import shutil
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeVar

from pydantic import BaseModel

from redraft.corpora.atomic import write_bytes
from redraft.pipelines.batches import Part
from redraft.pipelines.chunks import Chunk
from redraft.pipelines.recipe import Recipe, table_name
from redraft.pipelines.shards import RECEIPT, Receipt, part_file

M = TypeVar("M", bound=BaseModel)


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
    path: Path
    keys: Mapping[str, str]  # by source: a hash of all that its candidate rows depend on

    def extracted(self, source: str) -> Path:
        return self.path / "extracted" / self.keys[source]

    def intake(self, source: str) -> Path:
        """What the reader made of a source's records."""
        return self.extracted(source) / "intake"

    def staged(self, source: str, view: str) -> Path:
        """A table's candidate rows, with their keys and verdicts."""
        return self.extracted(source) / view

    def published(self, table: str) -> Path:
        """A table's final shards and rejects, to which the corpus folder links."""
        return self.path / "published" / table

    def done_marker(self, chunk: Chunk) -> Path:
        return self.extracted(chunk.source) / "done" / f"{chunk.split}-{chunk.number}"

    def staged_parts(self, recipe: Recipe) -> list[Staged]:
        """In the order of the recipe, and then of the input."""
        return [
            Staged(view, receipt)
            for name, source in recipe.sources.items()
            for view in source.views.chosen()
            for split in source.splits
            for receipt in load_receipts(Receipt, self.staged(name, view), split)
        ]

    def prune(self, parts: Collection[Staged]) -> None:
        """Delete the work that the present corpus does not rest on."""
        for folder in set((self.path / "extracted").iterdir()) - set(map(self.extracted, self.keys)):
            shutil.rmtree(folder)
        needed = {part_file(self.published(staged.table), staged.part, "") for staged in parts}
        for path in list(self.path.glob("published/*/*/*")):
            if path.with_name(path.name.partition(".")[0] or "scratch") not in needed:
                path.unlink(missing_ok=True)


def save_receipt(folder: Path, part: Part, receipt: BaseModel) -> None:
    write_bytes(part_file(folder, part, RECEIPT), receipt.model_dump_json().encode())


def load_receipt(kind: type[M], folder: Path, part: Part) -> M:
    return kind.model_validate_json(part_file(folder, part, RECEIPT).read_bytes())


def load_receipts(kind: type[M], folder: Path, split: str) -> Iterator[M]:
    """In the order of the input."""
    for path in sorted((folder / split).glob(f"*{RECEIPT}")):
        yield kind.model_validate_json(path.read_bytes())
