"""What a corpus depends on, as hashes, so that a rebuild redoes only what has changed."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

from redraft import corpora
from redraft.corpora.atomic import write_bytes
from redraft.corpora.formats.files import File
from redraft.corpora.manifest import InputFile
from redraft.corpora.places import Location, at_once, locate, read_bytes, sha256, stamp
from redraft.pipelines.inputs import Inputs, find_inputs
from redraft.pipelines.recipe import Recipe
from redraft.pipelines.runners import Progress

_TOOLS = ("redraft", "apache-beam", "numpy", "pyarrow", "spacy", "fugashi", "unidic-lite", "rapidfuzz")


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:24]


@cache
def versions() -> dict[str, str]:
    """`code` covers the rooms that make rows, since a checkout changes under one version number."""
    rooms = Path(corpora.__file__).parent, Path(__file__).parent
    files = [path for room in rooms for path in sorted(room.rglob("*")) if path.suffix in (".py", ".tsv")]
    return {tool: version(tool) for tool in _TOOLS} | {"code": digest(*map(sha256, files))}


@dataclass(frozen=True)
class Provenance:
    inputs: dict[str, Inputs]  # by source
    files: dict[str, InputFile]  # the inputs and the lexicons, by name
    source_keys: dict[str, str]
    key: str

    @classmethod
    def of(cls, recipe: Recipe, workspace: Location, progress: Progress) -> "Provenance":
        inputs = {name: find_inputs(name, source, progress) for name, source in recipe.sources.items()}
        files: dict[str, InputFile] = {}
        keys = {}
        for name, source in recipe.sources.items():
            lexicon = source.views.ci and source.views.ci.lexicon
            found = inputs[name]
            own = [
                *chain(*found.files.values()),
                *found.bounds.values(),
                *found.downloads,
                *([File.at(locate(lexicon))] if lexicon else []),
            ]
            hashed = _hash(own, workspace / "hashes" / name)
            files |= {file.path: file for file in hashed}
            # Limits and cleaning are applied after extraction, so changing them reads no input again.
            settings = source.model_dump(
                exclude={"licence": True, "views": {view: {"limit"} for view in source.views.chosen()}}
            )
            keys[name] = digest(name, settings, recipe.seed, recipe.switches, hashed, versions())
        return cls(inputs, files, keys, digest(recipe.model_dump(), keys))


def _hash(files: list[File], memo: Location) -> list[InputFile]:
    """`memo` remembers the hashes of files that have not changed."""
    known = json.loads(read_bytes(memo)) if memo.exists() else {}

    def describe(file: File) -> tuple[str, InputFile]:
        key = digest(file.name, stamp(file.path))
        return key, InputFile(path=file.name, size=file.size, sha256=known.get(key) or sha256(file.path))

    found = at_once(describe, files)
    write_bytes(memo, json.dumps({key: file.sha256 for key, file in found}).encode())
    return [file for _, file in found]
