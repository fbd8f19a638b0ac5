"""Finding the files that a source's patterns name."""

import glob
from collections.abc import Sequence
from pathlib import Path

from redraft.corpora.errors import RedraftError
from redraft.corpora.formats.files import File, check_not_pointer
from redraft.corpora.places import Location, at_once, locate
from redraft.pipelines.recipe import Source

Inputs = dict[str, list[File]]  # by key of `files`


def find_inputs(name: str, source: Source) -> Inputs:
    inputs = {key: _find(patterns, f"sources.{name}.files.{key}") for key, patterns in source.files.items()}
    owners: dict[Location, str] = {}
    for split, files in inputs.items():
        for file in files:
            if (owner := owners.setdefault(file.path.resolve(), split)) != split:
                raise RedraftError(f"{file.name}: source {name} has this file in both {owner} and {split}.")
        at_once(check_not_pointer, files)
    return inputs


def _find(patterns: Sequence[str], key: str) -> list[File]:
    found: dict[Location, File] = {}
    for pattern in map(locate, patterns):
        matches = sorted(
            (path.absolute() for path in _expand(pattern) if path.is_file()), key=lambda p: tuple(p.parts)
        )
        if not matches:
            hint = " It is a folder; name its files, as in folder/*.json." if pattern.is_dir() else ""
            raise RedraftError(f"{key}: no file matches {pattern}.{hint}")
        for path in matches:
            found.setdefault(path.resolve(), File.at(path))
    return list(found.values())


def _expand(pattern: Location) -> list[Location]:
    """What exists is taken literally, so that a folder named `data [v2]` is no wildcard."""
    if pattern.exists():
        return [pattern]
    if not isinstance(pattern, Path):
        return [locate(f"{pattern.protocol}://{name}") for name in pattern.fs.glob(pattern.path)]
    folder = next(parent for parent in pattern.parents if parent.exists())
    names = glob.glob(str(pattern.relative_to(folder)), root_dir=folder, recursive=True)
    return [folder / name for name in names]
