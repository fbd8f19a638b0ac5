"""Corpus recipes."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator

from redraft.corpora.errors import unknown
from redraft.corpora.formats import FORMATS
from redraft.corpora.formats.pairs import Columns
from redraft.corpora.languages import LanguageCode
from redraft.corpora.paragraphs import ConjunctionView
from redraft.corpora.places import (
    Location,
    is_url,
)
from redraft.corpora.settings import PathText, Settings, find_recipe, load_settings
from redraft.corpora.splitting import Split, Splitting
from redraft.corpora.views import DocumentView, View

BUNDLED = Path(__file__).with_name("recipes")
CI_SWITCH = "ci"
UNSPLIT = "all"  # the key in `files` of a source that is split by hash

Name = Annotated[str, StringConstraints(pattern=r"^\w[\w.-]*$", max_length=64)]  # it becomes a folder's
Patterns = Annotated[
    list[PathText],
    BeforeValidator(lambda given: [given] if isinstance(given, str | Path) else given),
    Field(min_length=1),
]


class Views(Settings):
    sentence: View | None = None
    document: DocumentView | None = None
    whole: View | None = None
    ci: ConjunctionView | None = None
    unpaired: View | None = None

    @field_validator("*", mode="before")
    @classmethod
    def _bare_name_means_defaults(cls, given: Any) -> Any:
        return {} if given is None else given

    def chosen(self) -> dict[str, View]:
        return {name: view for name, view in self if view is not None}


class Source(Settings):
    format: str
    language: LanguageCode
    files: dict[Split, Patterns] = Field(min_length=1)
    views: Views = Views()
    tasks: list[Name] = Field(default_factory=lambda: ["gec"])
    columns: Columns = Columns()
    split: Splitting | None = None

    @field_validator("files", mode="before")
    @classmethod
    def _bare_paths_have_no_split(cls, given: Any) -> Any:
        return {UNSPLIT: given} if isinstance(given, str | Path | list) else given

    @field_validator("split", mode="before")
    @classmethod
    def _bare_name_means_defaults(cls, given: Any) -> Any:
        return {} if given is None else given

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.format not in FORMATS:
            raise ValueError(unknown("format", self.format, FORMATS))
        if self.columns != Columns() and self.format != "pairs":
            raise ValueError(f"only the format 'pairs' takes `columns`, and this is {self.format!r}.")
        if self.split and list(self.files) != [UNSPLIT]:
            raise ValueError("`split` is for files that have no splits; give `files` as a path or a list.")
        if not self.split and list(self.files) == [UNSPLIT]:
            raise ValueError(
                "give `files` by split, as in {train: a.json}, or add `split: {}` to split them by hash."
            )
        if UNSPLIT in self.splits:
            raise ValueError("a split cannot be named 'all', which `datasets` reserves.")
        possible = self.possible_views
        for name, view in self.views.chosen().items():
            if name not in possible:
                raise ValueError(f"format {self.format!r} has no view {name!r}, only {', '.join(possible)}.")
            if strangers := [split for split in view.limit if split not in self.splits]:
                raise ValueError(f"views.{name}.limit: {unknown('split', strangers[0], self.splits)}")
        if self.views.ci and self.views.ci.delete == "unidic" and self.language != "ja":
            raise ValueError("`delete: unidic` works on Japanese only.")
        return self

    @property
    def possible_views(self) -> tuple[str, ...]:
        return ("sentence", "document", "whole") if FORMATS[self.format].has_edits else ("ci", "unpaired")

    @property
    def splits(self) -> list[str]:
        return list(self.split.shares if self.split else self.files)

    def splits_of(self, key: str) -> list[str]:
        """Those that the files under a key of `files` go to."""
        return self.splits if self.split else [key]

    def switches_on(self, view: str) -> list[str]:
        return {"ci": [CI_SWITCH], "unpaired": []}.get(view, self.tasks)

    def relative_to(self, folder: Location) -> "Source":
        """With paths that hold from any working directory."""

        def resolve(path: str) -> str:
            if is_url(path):
                return path
            if not isinstance(folder, Path):
                return path if os.path.isabs(path) else str((folder / path).resolve())
            return os.path.abspath(folder / os.path.expanduser(path))

        views = self.views
        if views.ci and views.ci.lexicon:
            ci = views.ci.model_copy(update={"lexicon": resolve(views.ci.lexicon)})
            views = views.model_copy(update={"ci": ci})
        files = {split: [resolve(pattern) for pattern in patterns] for split, patterns in self.files.items()}
        return self.model_copy(update={"files": files, "views": views})


class Cleaning(Settings):
    """What training data loses."""

    duplicates: bool = True
    leaks: bool = True
    similarity: float = Field(
        default=0.75, ge=0.7, le=1
    )  # from which two long texts count as one; 1 is equal only


class Recipe(Settings):
    seed: int = Field(default=0, ge=0, lt=2**63)
    switches: list[Name] = Field(default_factory=lambda: ["gec", CI_SWITCH, "other"])
    clean: Cleaning = Cleaning()
    sources: dict[Name, Source] = Field(min_length=1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(set(self.switches)) < len(self.switches):
            raise ValueError("`switches` names one twice.")
        for name, source in self.sources.items():
            if not source.views.chosen():
                raise ValueError(
                    f"sources.{name}: `views` is empty; choose from {', '.join(source.possible_views)}."
                )
            for view in source.views.chosen():
                strangers = [task for task in source.switches_on(view) if task not in self.switches]
                if strangers and self.switches:
                    raise ValueError(
                        f"sources.{name}, view {view}: {unknown('switch', strangers[0], self.switches)}"
                    )
        return self

    @classmethod
    def load(cls, recipe: str | Location, overrides: Mapping[str, Any] | None = None) -> "Recipe":
        """Read a recipe file, or a bundled recipe by name. Its paths are relative to the file."""
        path = find_recipe(recipe, BUNDLED)
        return load_settings(cls, path, overrides).relative_to(path.parent)

    def relative_to(self, folder: Location) -> "Recipe":
        sources = {name: source.relative_to(folder) for name, source in self.sources.items()}
        return self.model_copy(update={"sources": sources})


def table_name(source: str, view: str) -> str:
    return f"{source}-{view}"
