"""What flows between the transforms: a batch of documents or rows, with the account of how it came to be."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Generic, NamedTuple, TypeVar

import apache_beam as beam

from redraft.corpora.documents import Reject, Skip
from redraft.corpora.views import Note

T = TypeVar("T")
U = TypeVar("U")


class Part(NamedTuple):
    """Names a batch and the files that it writes. A retry gives the same name."""

    source: str
    split: str
    chunk: int
    piece: int
    root: str = ""  # the folder from which its ids name files

    @property
    def name(self) -> str:
        return f"part-{self.chunk:05d}-{self.piece:05d}"


@dataclass(frozen=True)
class Batch(Generic[T]):
    """One Beam element. Beam is slow for each element, so an element is megabytes of text."""

    part: Part
    language: str
    items: list[T]
    rejects: list[Reject] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    notes: Counter[str] = field(default_factory=Counter)
    switches: tuple[str, ...] = ()
    synthetic: bool = False  # its errors were injected

    def then(self, step: Callable[[T], Iterable[U | Reject | Skip | Note]]) -> "Batch[U]":
        """Run a step on each item. The step only decides; this loop does all the counting."""
        items: list[Any] = []
        rejects, skipped, notes = list(self.rejects), self.skipped.copy(), self.notes.copy()
        for item in self.items:
            for result in step(item):
                if isinstance(result, Skip):
                    skipped[result.reason] += 1
                elif isinstance(result, Reject):
                    rejects.append(result)
                elif isinstance(result, Note):
                    notes[result.what] += 1
                else:
                    items.append(result)
        batch: Batch[Any] = replace(self, items=items, rejects=rejects, skipped=skipped, notes=notes)
        return batch


def each_batch(function: Callable[..., Any], *arguments: Any) -> Any:
    """`beam.Map`, hiding the function's annotations: to Beam, `Batch[T]` is another type than `Batch`."""
    return beam.Map(lambda batch: function(batch, *arguments))


class _BatchCoder(beam.coders.Coder):
    """To report sizes, Beam's own coder would pickle batches that never leave the process."""

    def encode(self, batch: Batch[Any]) -> bytes:
        return pickle.dumps(batch)

    def decode(self, encoded: bytes) -> Any:
        return pickle.loads(encoded)

    def estimate_size(self, batch: Batch[Any]) -> int:
        return 1024 * len(batch.items)


beam.coders.registry.register_coder(Batch, _BatchCoder)
