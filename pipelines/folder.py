"""The corpus folder: one build at a time, and the old corpus in place until the new one is complete."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from redraft.corpora.atomic import write_bytes
from redraft.corpora.errors import RedraftError
from redraft.corpora.manifest import MANIFEST, Manifest
from redraft.pipelines.card import data_card
from redraft.pipelines.workspace import Workspace

CARD = "README.md"
_PRIVATE = ".redraft"
# The manifest of whichever corpus has files in the folder while none is finished.
_UNFINISHED = f"{_PRIVATE}/unfinished.json"


@contextlib.contextmanager
def claim(folder: Path) -> Iterator[Workspace]:
    """Hold the folder for one build, and give it an empty workspace."""
    (folder / _PRIVATE).mkdir(parents=True, exist_ok=True)
    workspace = Workspace(folder / _PRIVATE / "work")
    try:
        lock = FileLock(folder / _PRIVATE / "lock").acquire(timeout=0)
    except Timeout as error:
        raise RedraftError(
            f"{folder}: another build is writing here. Wait for it, or choose another folder."
        ) from error
    with lock:
        _refuse_strangers(folder, [CARD])
        shutil.rmtree(workspace.path, ignore_errors=True)
        try:
            yield workspace
        finally:
            shutil.rmtree(workspace.path, ignore_errors=True)


def commit(folder: Path, workspace: Workspace, manifest: Manifest) -> None:
    """Replace the old corpus by the new one. The manifest goes first and comes last."""
    write_bytes(workspace.corpus / CARD, data_card(manifest).encode())
    _refuse_strangers(folder, _files(manifest))
    old = _owned(folder)
    if (folder / MANIFEST).exists():
        os.replace(folder / MANIFEST, folder / _UNFINISHED)
    for name in old:
        (folder / name).unlink(missing_ok=True)
        for parent in Path(name).parents[:-1]:
            with contextlib.suppress(OSError):  # it still holds something
                (folder / parent).rmdir()
    write_bytes(folder / _UNFINISHED, manifest.model_dump_json(indent=1).encode())
    for name in _files(manifest):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        os.replace(workspace.corpus / name, folder / name)
    os.replace(folder / _UNFINISHED, folder / MANIFEST)


def _files(manifest: Manifest) -> list[str]:
    return [CARD, *(shard.path for shard in manifest.shards()), *manifest.rejects]


def _owned(folder: Path) -> set[str]:
    """The files that earlier builds wrote."""
    paths = [path for path in (folder / MANIFEST, folder / _UNFINISHED) if path.exists()]
    return {name for path in paths for name in _files(Manifest.load(path))}


def _refuse_strangers(folder: Path, names: list[str]) -> None:
    for name in sorted(set(names) - _owned(folder)):
        if (folder / name).exists():
            raise RedraftError(
                f"{folder / name}: the build would overwrite this file, which no build wrote. "
                "Move it, or choose another folder."
            )
