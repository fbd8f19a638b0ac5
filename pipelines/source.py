"""One source of a corpus recipe."""

import re
from collections.abc import Callable
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator

from redraft.corpora.corruption import Corruption
from redraft.corpora.corruption.kinds import KINDS
from redraft.corpora.errors import unknown
from redraft.corpora.formats import FORMATS
from redraft.corpora.formats.reading import Reading
from redraft.corpora.languages import LanguageCode
from redraft.corpora.normalising import Normalisation
from redraft.corpora.paragraphs import ConjunctionView
from redraft.corpora.settings import PathText, Settings
from redraft.corpora.splitting import Split, Splitting
from redraft.corpora.views import DocumentView, View

CI_SWITCH = "ci"
UNSPLIT = "all"  # the key in `files` of a source that is split by hash
_PASSWORD = re.compile(r"\w+://[^/]*:[^/]*@")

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


class Source(Reading):
    format: str
    language: LanguageCode
    files: dict[Split, Patterns] = Field(default_factory=dict)
    optional: bool = False  # without `files`, the build goes without it
    licence: str | None = None
    views: Views = Views()
    tasks: list[Name] = Field(default_factory=lambda: ["gec"])
    split: Splitting | None = None
    bounds: dict[Split, PathText] = Field(default_factory=dict)
    tokenised: bool | None = None  # none is true for M2, and for other text that it must not look so
    detokenise: bool = False
    normalise: Normalisation | None = None
    corrupt: Corruption | None = None

    @field_validator("files", "bounds", mode="before")
    @classmethod
    def _bare_paths_have_no_split(cls, given: Any) -> Any:
        return {UNSPLIT: given} if isinstance(given, str | Path | list) else given or {}

    @field_validator("split", "corrupt", mode="before")
    @classmethod
    def _bare_name_means_defaults(cls, given: Any) -> Any:
        return {} if given is None else given

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.format not in FORMATS:
            raise ValueError(
                unknown("format", self.format, FORMATS) + " A table, such as a CSV file, is `pairs`."
            )
        for key in {key for layout in FORMATS.values() for key in layout.settings} - {
            *FORMATS[self.format].settings
        }:
            if getattr(self, key) != Source.model_fields[key].get_default(call_default_factory=True):
                raise ValueError(f"the format {self.format!r} takes no `{key}`.")
        if self.unit == "document" and (self.bounds or self.columns.document):
            raise ValueError("`unit: document` leaves no sentences to make documents of.")
        if self.columns.document and self.format == "text":
            raise ValueError("only the format 'pairs' takes `columns.document`.")
        if strangers := [key for key in self.bounds if key not in self.files]:
            raise ValueError(f"bounds: {unknown('split', strangers[0], self.files)}")
        if any(_PASSWORD.match(path) for path in (*chain(*self.files.values()), *self.bounds.values())):
            raise ValueError("a password in a URL would be stored with the corpus. Put it in ~/.netrc.")
        if self.corrupt:
            if self.stays_tokenised:
                raise ValueError("`corrupt` needs raw text; add `detokenise: true`.")
            self.corrupt.rates(self.language, self.tasks)
        if not self.files:
            if not self.optional:
                raise ValueError("`files` is missing.")
            return self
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
        return (
            ("sentence", "document", "whole")
            if FORMATS[self.format].has_edits or self.corrupt
            else ("ci", "unpaired")
        )

    @property
    def splits(self) -> list[str]:
        return list(self.split.shares if self.split else self.files)

    def splits_of(self, key: str) -> list[str]:
        """Those that the files under a key of `files` go to."""
        return self.splits if self.split else [key]

    def switches_on(self, view: str) -> list[str]:
        if self.corrupt and self.corrupt.kinds and "tasks" not in self.model_fields_set:
            return list(
                dict.fromkeys(
                    KINDS[self.language][kind].switch
                    for kind, rate in self.corrupt.kinds.items()
                    if rate != 0
                )
            )
        return {"ci": [CI_SWITCH], "unpaired": []}.get(view, self.tasks)

    @property
    def stays_tokenised(self) -> bool:
        return (self.format == "m2" if self.tokenised is None else self.tokenised) and not self.detokenise

    @property
    def resources(self) -> list[str]:
        """The files that it reads besides its text."""
        return [
            path
            for path in (self.views.ci and self.views.ci.lexicon, self.corrupt and self.corrupt.learned)
            if path
        ]

    @property
    def needs_tagger(self) -> bool:
        return self.corrupt is not None and self.language == "en"

    def with_paths(self, resolve: Callable[[str], str]) -> "Source":
        views = self.views
        if views.ci and views.ci.lexicon:
            ci = views.ci.model_copy(update={"lexicon": resolve(views.ci.lexicon)})
            views = views.model_copy(update={"ci": ci})
        files = {split: list(map(resolve, patterns)) for split, patterns in self.files.items()}
        bounds = {split: resolve(path) for split, path in self.bounds.items()}
        corrupt = self.corrupt
        if corrupt and corrupt.learned:
            corrupt = corrupt.model_copy(update={"learned": resolve(corrupt.learned)})
        return self.model_copy(update={"files": files, "bounds": bounds, "views": views, "corrupt": corrupt})
