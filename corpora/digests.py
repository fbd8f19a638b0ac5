"""Short hashes that name work by all that it depends on."""

import hashlib
import json
from pathlib import Path
from typing import Any

from redraft.corpora.places import sha256


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:24]


def code_hash(*modules: str) -> str:
    """Of the folders that hold these modules' files, since a checkout changes under one version number."""
    files = (path for module in modules for path in sorted(Path(module).parent.rglob("*")))
    return digest([sha256(path) for path in files if path.suffix in (".py", ".tsv")])
