"""Stored JSON that carries a format version."""

import json
from typing import Any

from redraft.corpora.errors import RedraftError
from redraft.corpora.places import Location, read_bytes


def read_versioned(path: Location, kind: str, newest: int) -> dict[str, Any]:
    try:
        stored: dict[str, Any] = json.loads(read_bytes(path))
        newer = stored["format_version"] > newest
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(path, kind, error) from error
    if newer:
        raise RedraftError(
            f"{path}: the {kind} has format version {stored['format_version']}, and this Redraft reads up to "
            f"{newest}. Upgrade Redraft."
        )
    return stored


def damaged(path: Location, kind: str, error: Exception) -> RedraftError:
    return RedraftError(f"{path}: not of a Redraft {kind}, or damaged: {error!s:.300}")
