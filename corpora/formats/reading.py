"""The settings of a source that tell a reader how its files are laid out."""

import codecs
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator, model_validator

from redraft.corpora.settings import Settings


def _check_column(column: Any) -> Any:
    if not (isinstance(column, str) or (type(column) is int and column > 0)):
        raise ValueError(
            f"a column is a name, or in a table without a header a number from 1, but it is {column!r}."
        )
    return column


Column = Annotated[int | str, BeforeValidator(_check_column)]


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list) else [given]


class Columns(Settings):
    source: Column = "source"
    target: Annotated[list[Column], BeforeValidator(_as_list), Field(min_length=1)] = ["target"]  # noqa: RUF012
    document: Column | None = None  # rows with one value in it are the sentences of one document
    text: Column = "text"  # of the format `text`
    # These two may be missing from the table, unless the recipe names them.
    id: Column = "id"
    author: Column = "author"

    @model_validator(mode="after")
    def _source_is_no_target(self) -> "Columns":
        if self.source in self.target:
            raise ValueError(f"{self.source!r} is both the source and a target.")
        return self

    def labels(self) -> tuple[list[Column], list[Column]]:
        """Of `id`, `author` and `document`: those that a table must have, and those that it may."""
        named = [
            x
            for x, default in ((self.id, "id"), (self.author, "author"), (self.document, None))
            if x != default
        ]
        return [column for column in named if column], ["id", "author"]


class Reading(Settings):
    encoding: str = "utf-8"  # of files without a BOM
    columns: Columns = Columns()
    delimiter: Literal[",", ";", "\t", "|"] | None = None  # with one, a file of any name is read as CSV
    sheet: str | None = None  # of a workbook
    quoted: bool | None = (
        None  # whether quotation marks in a tab-separated file enclose cells; none is to tell by it
    )
    unit: Literal["sentence", "document"] | None = (
        None  # what a row, line or M2 block is; none is by the format
    )
    wrapped: bool = False  # paragraphs of plain text run over several lines, and end at a blank one

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, name: str) -> str:
        try:
            "".encode(name)
        except (LookupError, ValueError) as error:
            raise ValueError(
                f"unknown encoding {name!r}. Use Python's name, such as cp932 or cp1252."
            ) from error
        return codecs.lookup(name).name

    @field_validator("sheet", mode="before")
    @classmethod
    def _may_be_a_year(cls, given: Any) -> Any:
        return str(given) if isinstance(given, int) else given
