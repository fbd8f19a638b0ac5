"""The corpus folder: one build at a time, and the old corpus in place until the new one is complete."""

import contextlib
import os
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path

from filelock import FileLock, Timeout

from redraft.corpora.atomic import write_bytes
from redraft.corpora.errors import RedraftError
from redraft.corpora.manifest import MANIFEST, Manifest
from redraft.pipelines.card import data_card

CARD = "README.md"
_PRIVATE = ".redraft"
# The manifest of whichever corpus has files in the folder while none is finished.
_UNFINISHED = f"{_PRIVATE}/unfinished.json"


@contextlib.contextmanager
def claim(folder: Path) -> Iterator[Path]:
    """Hold the folder for one build, and give it the place where builds keep their work."""
    (folder / _PRIVATE).mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(folder / _PRIVATE / "lock").acquire(timeout=0)
    except Timeout as error:
        raise RedraftError(
            f"{folder}: another build is writing here. Wait for it, or choose another folder."
        ) from error
    with lock:
        _refuse_strangers(folder, [CARD])
        yield folder / _PRIVATE


def commit(folder: Path, manifest: Manifest, stored: Mapping[str, Path]) -> None:
    """Replace the old corpus by the `stored` files. The manifest goes first and comes last."""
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
    write_bytes(folder / CARD, data_card(manifest).encode())
    for name, path in stored.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        try:
            os.link(path, folder / name)  # which takes no time and no space
        except OSError:
            shutil.copyfile(path, folder / name)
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
