"""Splits: which of them train, and how to make them for a source that has none."""

from typing import Annotated, Literal, Self

from pydantic import Field, StringConstraints, model_validator

from redraft.corpora.documents import Document, Reject
from redraft.corpora.sampling import rank
from redraft.corpora.settings import Settings

# `datasets` allows only word characters in the name of a split.
Split = Annotated[str, StringConstraints(pattern=r"^\w+$", max_length=64)]


def is_training(split: str) -> bool:
    """Every other split is held out: it is never filtered, and nothing in it may be trained on."""
    return split.lower().startswith("train")


class Splitting(Settings):
    by: Literal["document", "article", "author"] = "document"
    shares: dict[Split, Annotated[float, Field(gt=0)]] = Field(
        default_factory=lambda: {"train": 0.9, "validation": 0.05, "test": 0.05}
    )

    @model_validator(mode="after")
    def _shares_add_up(self) -> Self:
        if abs(sum(self.shares.values()) - 1) > 1e-6:
            raise ValueError(f"the shares add up to {sum(self.shares.values()):g}, not 1.")
        return self

    def assign(self, document: Document) -> str | Reject:
        """By what the document is, not by its place or the seed, so that it stays in its split as data is added."""
        key = {"document": document.text, "article": document.name, "author": document.author}[self.by]
        if not key:
            return Reject(
                document.origin, f"no {self.by}", f"the source is split by {self.by}", document.text
            )
        lot = rank(0, key) / 2**64
        for split, share in self.shares.items():
            if (lot := lot - share) < 0:
                return split
        return split
