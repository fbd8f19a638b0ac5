"""Files that appear whole or not at all."""

import os
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from redraft.corpora.places import Location, copy


@contextmanager
def replacing(path: Location) -> Iterator[Path]:
    """A scratch path on this machine, which takes the place of `path` once it is written."""
    if not isinstance(path, Path):
        with tempfile.TemporaryDirectory() as folder:
            yield Path(folder, "upload")
            copy(Path(folder, "upload"), path)  # an object appears only when its upload is complete
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        yield scratch
        os.replace(scratch, path)
    except OSError as error:
        if error.filename == str(scratch):
            error.filename = str(path)
        raise
    finally:
        scratch.unlink(missing_ok=True)


def write_bytes(path: Location, content: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content)
