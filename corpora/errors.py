"""The errors that a user's input or settings can cause."""

from collections.abc import Iterable
from difflib import get_close_matches


class RedraftError(Exception):
    """A mistake that the user can mend. The message says where it is, what was found and what to do."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    return f"unknown {kind} {name!r}. {suggest(name, known)}"


def suggest(name: str, known: Iterable[str]) -> str:
    """List the known names, and first the nearest to `name`."""
    names = list(known)
    nearest = get_close_matches(name.lower(), names, n=1)
    hint = f"Did you mean {nearest[0]!r}? " if nearest else ""
    return f"{hint}Known: {', '.join(names) or 'none'}."
