"""A training recipe, and its fit with a corpus."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, FiniteFloat, StringConstraints

from redraft.corpora.corpus import Corpus
from redraft.corpora.errors import RedraftError
from redraft.corpora.places import is_url
from redraft.corpora.settings import Settings, find_recipe, load_settings
from redraft.training.machine import Device, TrainingPrecision
from redraft.training.model.settings import ModelSettings
from redraft.training.stage import StageSettings
from redraft.training.vocabulary import VocabularySettings

BUNDLED = Path(__file__).parent / "recipes"


class Runtime(Settings):
    """What may change when a run resumes."""

    device: Device = "auto"
    compile: bool | Literal["auto"] = "auto"
    checkpoint_minutes: float = Field(default=10, ge=0)
    tensorboard: bool = True


class Recipe(Settings):
    seed: int = Field(default=0, ge=0, lt=2**63)
    language: str | None = None
    start_from: str | None = None
    keep_bias: FiniteFloat | Literal["tuned"] = "tuned"
    min_confidence: float | None = Field(default=None, ge=0, le=1)  # none: tuned with the bias, or else 0
    precision: TrainingPrecision = "auto"
    vocabulary: VocabularySettings = VocabularySettings()
    model: ModelSettings = ModelSettings()
    stages: dict[Annotated[str, StringConstraints(pattern=r"^\w[\w-]*$")], StageSettings]
    runtime: Runtime = Runtime()

    @property
    def tables(self) -> list[str]:
        """Every table that some stage trains on, once."""
        return list(dict.fromkeys(table for stage in self.stages.values() for table in stage.tables))


def load_recipe(name: str | Path, corpus: Corpus, overrides: Mapping[str, Any] | None = None) -> Recipe:
    """Read a recipe without its skipped stages. A last stage's missing table fails here, not hours later."""
    path = find_recipe(name, BUNDLED)
    recipe = load_settings(Recipe, path, overrides, BUNDLED)
    recipe = recipe.model_copy(update={"stages": {key: x for key, x in recipe.stages.items() if not x.skip}})
    if not recipe.stages:
        raise RedraftError(f"{path}: stages: none is left to run.")
    for key, stage in recipe.stages.items():
        where = f"stages.{key}.tables"
        try:
            _check_tables(corpus, list(stage.tables), "train", recipe.model)
            where = f"stages.{key}.validation"
            _check_tables(corpus, stage.validation_tables(corpus), stage.validation.split, recipe.model)
            if not stage.validation_tables(corpus) and (
                stage.validation.patience or stage.validation.average > 1
            ):
                raise RedraftError("patience and average need validation, and no table has that split.")
            views = {corpus.table(table).view for table in stage.validation_tables(corpus)}
            if stage.validation.metric != "loss" and views <= {"unpaired"}:
                raise RedraftError("a metric needs a validation table of pairs.")
        except RedraftError as error:
            raise RedraftError(f"{path}: {where}: {error}") from error
    if recipe.model.sentences_read and not any(
        stage.reads_context(corpus) for stage in recipe.stages.values()
    ):
        raise RedraftError(
            f"{path}: model.context: no stage trains it. Use a `document` table, or `context: none`."
        )
    if recipe.model.switches and not corpus.manifest.switches:
        raise RedraftError(f"{path}: model.switches: the corpus {corpus.path} has none.")
    languages = sorted({corpus.table(table).language for table in recipe.tables})
    language = languages[0] if recipe.language is None and len(languages) == 1 else recipe.language
    if language not in languages:
        raise RedraftError(
            f"{path}: language: the tables are in {' and '.join(languages)}. "
            f"Name the one that the model is for, as in `language: {languages[0]}`."
        )
    kinds = {corpus.table(table).tokenised: table for table in recipe.tables}
    if len(kinds) > 1:
        raise RedraftError(
            f"{path}: {kinds[True]} is tokenised and {kinds[False]} is not, so the model would learn to put spaces "
            "before commas. Build the first with `detokenise: true`."
        )
    start = recipe.start_from
    if (
        start
        and not is_url(start)
        and (path.parent / start).exists()
        and "start_from" not in (overrides or {})
    ):
        start = str(path.parent / start)
    start = str(Path(start).resolve()) if start and Path(start).exists() else start
    return recipe.model_copy(update={"language": language, "start_from": start})


def _check_tables(corpus: Corpus, tables: list[str], split: str, model: ModelSettings) -> None:
    for table in tables:
        if not corpus.split(table, split).counts.kept:
            raise RedraftError(
                f"{corpus.path}: the {split} split of {table} has no rows. "
                "Choose other tables, or see the corpus's README.md for why rows were left out."
            )
        held = corpus.table(table).context
        if 0 < held < model.sentences_read:
            raise RedraftError(
                f"{table} holds {held} sentences of context, but model.context_sentences is {model.sentences_read}."
            )
