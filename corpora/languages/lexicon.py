"""Connectives and their meaning classes, from a table that a user can replace."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from redraft.corpora.errors import RedraftError, unknown
from redraft.corpora.headers import named_rows
from redraft.corpora.lines import read_lines
from redraft.corpora.places import Location, locate

# When a form needs a comma to count. Some forms can also modify a verb or adjective that follows them.
_COMMA = ("required", "before-predicate", "optional")
_COLUMNS = ["form", "class", "comma"]


class Entry(NamedTuple):
    meaning: str
    comma: str


class Connective(NamedTuple):
    """A connective in a text. The span takes in its comma and the spaces after it."""

    start: int
    end: int
    form: str
    meaning: str


@dataclass(frozen=True)
class Lexicon:
    entries: dict[str, Entry]

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Matches the longest form that fits."""
        return re.compile(_alternatives(self.entries))

    @classmethod
    def bundled(cls, language: str) -> "Lexicon":
        return cls.load(Path(__file__).with_name(f"connectives-{language}.tsv"))

    @classmethod
    def choose(cls, path: str | Location | None, language: str) -> "Lexicon":
        """A user's, or else the bundled one."""
        return cls.load(locate(path)) if path else cls.bundled(language)

    @classmethod
    def load(cls, path: Location) -> "Lexicon":
        """Read a table with the columns form, class and comma."""
        entries: dict[str, Entry] = {}
        if (rows := named_rows(read_lines(path), _COLUMNS)) is None:
            raise RedraftError(f"{path}: no header row has the columns {', '.join(_COLUMNS)}.")
        for number, (form, meaning, comma) in rows:
            where = f"{path}, line {number}"
            entry = Entry(meaning.lower(), comma.lower())
            if not form or not meaning:
                raise RedraftError(f"{where}: the form or the class is empty.")
            if entry.comma not in _COMMA:
                raise RedraftError(f"{where}: {unknown('comma rule', comma, _COMMA)}")
            if entries.setdefault(form, entry) != entry:
                raise RedraftError(f"{where}: {form!r} stands twice, with different values.")
        if not entries:
            raise RedraftError(f"{path}: the lexicon has no entries.")
        return cls(entries)


def _alternatives(forms: Iterable[str]) -> str:
    """Forms grouped by first character, since `re` tries the branches of an alternation one by one."""
    groups: dict[str, list[str]] = {}
    for form in sorted(forms, key=len, reverse=True):
        groups.setdefault(form[0], []).append(re.escape(form[1:]))
    return "|".join(f"{re.escape(first)}(?:{'|'.join(rests)})" for first, rests in groups.items())
