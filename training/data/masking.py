"""Masked pre-training on unpaired text (equation 3 of the revision paper)."""

from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from redraft.corpora.errors import unknown
from redraft.corpora.settings import Settings
from redraft.training.data.framing import Example
from redraft.training.vocabulary import Vocabulary

PRESETS: dict[str, dict[str, Any]] = {
    "mapgn": {},
    "mass": {"masked": 0.8, "replaced": 0.1, "draw_from": "vocabulary"},
}


class Masking(Settings):
    """The defaults are MAPGN's. Of the span, what is neither masked nor replaced is kept."""

    span: float = Field(default=0.5, gt=0, le=1)
    masked: float = Field(default=0.4, ge=0)
    replaced: float = Field(default=0.4, ge=0)
    draw_from: Literal["span", "vocabulary"] = "span"

    @model_validator(mode="before")
    @classmethod
    def _preset(cls, given: Any) -> Any:
        if isinstance(given, str) and given not in PRESETS:
            raise ValueError(unknown("preset", given, PRESETS))
        return PRESETS[given] if isinstance(given, str) else given

    @model_validator(mode="after")
    def _shares_fit(self) -> Self:
        if self.masked + self.replaced > 1:
            raise ValueError("masked and replaced add up to more than 1.")
        return self

    def apply(
        self, tokens: list[int], prefix: list[int], vocabulary: Vocabulary, random: np.random.Generator
    ) -> Example:
        """Hide one span from the encoder. The decoder spells it, from the token before it."""
        length = max(1, round(self.span * len(tokens)))
        start = int(random.integers(len(tokens) - length + 1))
        span = np.array(tokens[start : start + length])
        draws = random.choice(span if self.draw_from == "span" else vocabulary.ordinary, length)
        lot = random.random(length)
        shown = np.where(
            lot < self.masked, vocabulary.mask, np.where(lot < self.masked + self.replaced, draws, span)
        )
        source = tokens[:start] + shown.tolist() + tokens[start + length :]
        return Example(source, span.tolist(), prefix + tokens[max(start - 1, 0) : start])
