"""What a corpus depends on, as hashes, so that a rebuild redoes only what has changed."""

import json
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from itertools import chain

from redraft import corpora
from redraft.corpora.atomic import write_bytes
from redraft.corpora.digests import code_hash, digest
from redraft.corpora.formats.files import File
from redraft.corpora.languages import english
from redraft.corpora.manifest import InputFile
from redraft.corpora.places import Location, at_once, locate, read_bytes, sha256, stamp
from redraft.corpora.progress import Progress
from redraft.pipelines.inputs import Inputs, find_inputs
from redraft.pipelines.recipe import Recipe

_TOOLS = ("redraft", "apache-beam", "numpy", "pyarrow", "spacy", "fugashi", "unidic-lite", "rapidfuzz")


@cache
def versions() -> dict[str, str]:
    """`code` covers the rooms that make rows."""
    return {tool: version(tool) for tool in _TOOLS} | {"code": code_hash(corpora.__file__, __file__)}


@dataclass(frozen=True)
class Provenance:
    inputs: dict[str, Inputs]  # by source
    files: dict[str, InputFile]  # the inputs and the resources, by name
    source_keys: dict[str, str]
    key: str
    stamps: dict[File, str]  # from before the files were hashed

    @classmethod
    def of(cls, recipe: Recipe, workspace: Location, progress: Progress) -> "Provenance":
        inputs = {name: find_inputs(name, source, progress) for name, source in recipe.sources.items()}
        files: dict[str, InputFile] = {}
        stamps: dict[File, str] = {}
        keys = {}
        for name, source in recipe.sources.items():
            found = inputs[name]
            own = [*chain(*found.files.values()), *found.bounds.values(), *found.downloads]
            own += [File.at(locate(path)) for path in source.resources]
            stamps |= zip(own, at_once(lambda file: stamp(file.path), own), strict=True)
            hashed = _hash(own, stamps, workspace / "hashes" / name)
            files |= {file.path: file for file in hashed}
            # Limits and cleaning are applied after extraction, so changing them reads no input again.
            settings = source.model_dump(
                exclude={"licence": True, "views": {view: {"limit"} for view in source.views.chosen()}}
            )
            tagger = source.needs_tagger and version(english.MODEL)
            on = [source.switches_on(view) for view in source.views.chosen()]
            keys[name] = digest(name, settings, recipe.seed, recipe.switches, on, hashed, versions(), tagger)
        return cls(inputs, files, keys, digest(recipe.model_dump(), keys), stamps)

    def edited(self, names: Collection[str]) -> list[str]:
        """Those of the files that have changed since they were hashed."""
        files = [file for file in self.stamps if file.name in names]
        changed = at_once(lambda file: file.path.exists() and stamp(file.path) != self.stamps[file], files)
        return [file.name for file, is_changed in zip(files, changed, strict=True) if is_changed]


def _hash(files: list[File], stamps: dict[File, str], memo: Location) -> list[InputFile]:
    """`memo` remembers the hashes of files that have not changed."""
    known = json.loads(read_bytes(memo)) if memo.exists() else {}
    keys = [digest(file.name, stamps[file]) for file in files]

    def describe(i: int) -> InputFile:
        return InputFile(
            path=files[i].name, size=files[i].size, sha256=known.get(keys[i]) or sha256(files[i].path)
        )

    found = at_once(describe, range(len(files)))
    write_bytes(memo, json.dumps({key: file.sha256 for key, file in zip(keys, found, strict=True)}).encode())
    return found
