"""Corpus recipes."""

import os
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any, Self

from pydantic import Field, model_validator

from redraft.corpora.errors import RedraftError, unknown
from redraft.corpora.places import Location, is_url
from redraft.corpora.settings import Settings, find_recipe, load_settings
from redraft.pipelines.source import CI_SWITCH, Name, Source

BUNDLED = Path(__file__).with_name("recipes")


class Cleaning(Settings):
    """What training data loses."""

    duplicates: bool = True
    leaks: bool = True
    # From this similarity on, two long texts count as one; 1 is equal only.
    similarity: float = Field(default=0.75, ge=0.7, le=1)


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
        # Nobody keeps data beside a bundled recipe, so the paths that a user sets in one are their own.
        typed = set(_strings(overrides)) if path.parent == BUNDLED else set()
        return load_settings(cls, path, overrides).relative_to(path.parent, typed)

    def relative_to(self, folder: Location, but: Collection[str] = ()) -> "Recipe":
        """With paths that hold from any working directory."""

        def resolve(path: str) -> str:
            base = Path.cwd() if path in but else folder
            if is_url(path):
                return path
            if isinstance(base, Path):
                return os.path.abspath(base / os.path.expanduser(path))
            return path if os.path.isabs(path) else str((base / path).resolve())

        return self.model_copy(
            update={"sources": {name: x.with_paths(resolve) for name, x in self.sources.items()}}
        )

    def given(self) -> "Recipe":
        """Without the optional sources that have no files."""
        if not (sources := {name: source for name, source in self.sources.items() if source.files}):
            raise RedraftError(f"none of the sources {', '.join(self.sources)} has `files`.")
        return self.model_copy(update={"sources": sources})


def _strings(tree: Any) -> Iterator[str]:
    if isinstance(tree, Mapping | list):
        for value in tree.values() if isinstance(tree, Mapping) else tree:
            yield from _strings(value)
    else:
        yield str(tree)


def table_name(source: str, view: str) -> str:
    return f"{source}-{view}"
