"""Filters on training rows."""

from pydantic import Field, NonNegativeInt, PositiveInt
from rapidfuzz.distance import Levenshtein

from redraft.corpora.documents import Skip
from redraft.corpora.examples import Example, row_id
from redraft.corpora.sampling import is_drawn
from redraft.corpora.settings import Settings

TOO_SHORT, TOO_LONG, UNCHANGED, TOO_DIFFERENT = FILTERED = tuple(
    map(Skip, ["under min_length", "over max_length", "unchanged", "over max_edit_ratio"])
)
BEYOND_LIMIT = Skip("over the limit")


class Filters(Settings):
    min_length: NonNegativeInt = 0  # characters of the source
    max_length: PositiveInt | None = None  # characters of the source or the target
    # Levenshtein distance over the longer length.
    max_edit_ratio: float | None = Field(default=None, ge=0, le=1)
    unchanged: float = Field(default=1, ge=0, le=1)  # the share of the unchanged pairs to keep

    def apply(self, example: Example, seed: int) -> Example | Skip:
        source, target = example.source, example.target
        if len(source) < self.min_length:
            return TOO_SHORT
        if self.max_length and max(len(source), len(target)) > self.max_length:
            return TOO_LONG
        if source == target:
            name = f"filter {row_id(example.document.id, example.position, example.annotator)}"
            return example if is_drawn(seed, name, self.unchanged) else UNCHANGED
        if (
            self.max_edit_ratio is not None
            and Levenshtein.normalized_distance(source, target) > self.max_edit_ratio
        ):
            return TOO_DIFFERENT
        return example
