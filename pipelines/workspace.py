"""The scratch folder through which a build's three jobs hand on their work."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from redraft.corpora.atomic import write_bytes
from redraft.pipelines.batches import Part
from redraft.pipelines.shards import RECEIPT, part_file

M = TypeVar("M", bound=BaseModel)


@dataclass(frozen=True)
class Workspace:
    path: Path

    def intake(self, source: str) -> Path:
        """What the reader made of a source's records."""
        return self.path / "intake" / source

    def staged(self, table: str) -> Path:
        """A table's candidate rows, with their keys and verdicts."""
        return self.path / "staged" / table

    def published(self, table: str) -> Path:
        """The receipts of a table's final shards."""
        return self.path / "published" / table

    @property
    def corpus(self) -> Path:
        """The new corpus, until it is complete."""
        return self.path / "corpus"

    def chunks_read(self) -> int:
        receipts = self.path.glob(f"intake/*/*/*{RECEIPT}")
        return len({str(path).rpartition("-")[0] for path in receipts})

    def parts_published(self) -> int:
        return sum(1 for _ in self.path.glob(f"published/*/*/*{RECEIPT}"))


def save_receipt(folder: Path, part: Part, receipt: BaseModel) -> None:
    write_bytes(part_file(folder, part, RECEIPT), receipt.model_dump_json().encode())


def load_receipts(kind: type[M], folder: Path, split: str) -> Iterator[M]:
    """In the order of the input."""
    for path in sorted((folder / split).glob(f"*{RECEIPT}")):
        yield kind.model_validate_json(path.read_bytes())
