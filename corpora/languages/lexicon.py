"""Connectives and their meaning classes, from a table that a user can replace."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from redraft.corpora.errors import RedraftError, unknown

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
    def load(cls, path: Path) -> "Lexicon":
        """Read rows of form, class and comma, separated by tabs, commas or semicolons."""
        try:
            text = path.read_text(encoding="utf-8-sig")
        except (OSError, UnicodeDecodeError) as error:
            raise RedraftError(f"{path}: cannot read the lexicon as UTF-8 text: {error}") from error
        entries: dict[str, Entry] = {}
        for number, line in enumerate(text.split("\n"), 1):
            cells = [cell for piece in re.split("[\t,;]", line) if (cell := piece.strip().strip('"'))]
            if not cells or cells[0].startswith("#") or [cell.lower() for cell in cells] == _COLUMNS:
                continue
            where = f"{path}, line {number}"
            if len(cells) != len(_COLUMNS):
                raise RedraftError(f"{where}: expected form, class and comma, found {line!r}.")
            form, meaning, comma = cells[0], cells[1].lower(), cells[2].lower()
            if comma not in _COMMA:
                raise RedraftError(f"{where}: {unknown('comma rule', comma, _COMMA)}")
            if entries.setdefault(form, Entry(meaning, comma)) != Entry(meaning, comma):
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
