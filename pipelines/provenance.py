"""What a corpus depends on, as hashes, so that a rebuild redoes only what has changed."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from redraft import corpora
from redraft.corpora.atomic import write_bytes
from redraft.corpora.manifest import InputFile, sha256
from redraft.pipelines.chunks import find_inputs
from redraft.pipelines.recipe import Recipe, Source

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
    files: dict[Path, InputFile]  # the inputs and the lexicons
    source_keys: dict[str, str]
    key: str

    @classmethod
    def of(cls, recipe: Recipe, memo: Path) -> "Provenance":
        """`memo` remembers the hashes of files whose size and times have not changed."""
        known = json.loads(memo.read_bytes()) if memo.exists() else {}
        paths = {name: _paths(name, source) for name, source in recipe.sources.items()}
        files, remembered = {}, {}
        for path in dict.fromkeys(path for own in paths.values() for path in own):
            status = path.stat()
            stamp = digest(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            remembered[stamp] = known.get(stamp) or sha256(path)
            files[path] = InputFile(path=str(path), size=status.st_size, sha256=remembered[stamp])
        write_bytes(memo, json.dumps(remembered).encode())
        keys = {}
        for name, source in recipe.sources.items():
            # Limits and cleaning are applied after extraction, so changing them reads no input again.
            settings = source.model_dump(
                exclude={"views": {view: {"limit"} for view in source.views.chosen()}}
            )
            inputs = [files[path].model_dump() for path in paths[name]]
            keys[name] = digest(name, settings, recipe.seed, recipe.switches, inputs, versions())
        return cls(files, keys, digest(recipe.model_dump(), keys))


def _paths(name: str, source: Source) -> list[Path]:
    lexicons = [source.views.ci.lexicon] if source.views.ci and source.views.ci.lexicon else []
    return [*(path for paths in find_inputs(name, source).values() for path in paths), *lexicons]
