"""Filters on training rows."""

from pydantic import Field, NonNegativeInt, PositiveInt
from rapidfuzz.distance import Levenshtein

from redraft.corpora.documents import Skip
from redraft.corpora.examples import Example
from redraft.corpora.sampling import is_drawn
from redraft.corpora.settings import Settings


class Filters(Settings):
    min_length: NonNegativeInt = 0  # characters of the source
    max_length: PositiveInt | None = None  # characters of the source or the target
    # Levenshtein distance over the longer length.
    max_edit_ratio: float | None = Field(default=None, ge=0, le=1)
    unchanged: float = Field(default=1, ge=0, le=1)  # the share of the unchanged pairs to keep

    def apply(self, example: Example, seed: int) -> Example | Skip:
        source, target = example.source, example.target
        if len(source) < self.min_length:
            return Skip("under min_length")
        if self.max_length and max(len(source), len(target)) > self.max_length:
            return Skip("over max_length")
        if source == target:
            name = f"filter {example.document.id}:{example.position}:{example.annotator}"
            return example if is_drawn(seed, name, self.unchanged) else Skip("unchanged")
        if (
            self.max_edit_ratio is not None
            and Levenshtein.normalized_distance(source, target) > self.max_edit_ratio
        ):
            return Skip("over max_edit_ratio")
        return example
