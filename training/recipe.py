"""A training recipe, and its fit with a corpus."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import Field, field_validator

from redraft.corpora.errors import RedraftError
from redraft.corpora.manifest import Corpus
from redraft.corpora.settings import Settings, find_recipe, load_settings
from redraft.training.layers import ModelSettings
from redraft.training.stage import StageSettings, distinct
from redraft.training.vocabulary import VocabularySettings

BUNDLED = Path(__file__).parent / "recipes"


class Recipe(Settings):
    seed: int = Field(0, ge=0, lt=2**64)
    language: str | None = None
    vocabulary: VocabularySettings = VocabularySettings()
    model: ModelSettings = ModelSettings()
    stages: list[StageSettings] = Field(min_length=1)

    @field_validator("stages")
    @classmethod
    def _names_differ(cls, stages: list[StageSettings]) -> list[StageSettings]:
        distinct([stage.name for stage in stages])
        return stages

    @property
    def tables(self) -> list[str]:
        """Every table that some stage trains on, once."""
        return list(dict.fromkeys(table for stage in self.stages for table in stage.tables))


def load_recipe(name: str | Path, corpus: Corpus, overrides: Mapping[str, Any] | None = None) -> Recipe:
    """Read a recipe and fill in its language. A last stage's missing table fails here, not hours later."""
    path = find_recipe(name, BUNDLED)
    recipe = load_settings(Recipe, path, overrides)
    for number, stage in enumerate(recipe.stages):
        where = f"stages.{number}.tables"
        try:
            _require_rows(corpus, stage.tables, "train")
            where = f"stages.{number}.validation"
            _require_rows(corpus, stage.validation_tables(corpus), stage.validation.split)
        except RedraftError as error:
            raise RedraftError(f"{path}: {where}: {error}") from error
    languages = sorted({corpus.table(table).language for table in recipe.tables})
    language = languages[0] if recipe.language is None and len(languages) == 1 else recipe.language
    if language not in languages:
        raise RedraftError(
            f"{path}: language: the tables are in {' and '.join(languages)}. "
            f"Name the one that the model is for, as in `language: {languages[0]}`."
        )
    return recipe.model_copy(update={"language": language})


def _require_rows(corpus: Corpus, tables: list[str], split: str) -> None:
    rows = sum(shard.rows for table in tables for shard in corpus.split(table, split).shards)
    if tables and not rows:
        raise RedraftError(
            f"{corpus.path}: the {split} split of {', '.join(tables)} has no rows. "
            "Choose other tables, or see the corpus's README.md for why rows were left out."
        )
