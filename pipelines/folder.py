"""The corpus folder: one build at a time, and the old corpus in place until the new one is complete."""

import contextlib
import os
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from redraft.corpora.atomic import write_bytes
from redraft.corpora.corpus import Corpus
from redraft.corpora.errors import RedraftError
from redraft.corpora.locks import hold
from redraft.corpora.manifest import MANIFEST, Manifest
from redraft.corpora.places import Location, at_once, copy, move, read_bytes, remove, stamp
from redraft.pipelines.card import data_card

CARD = "README.md"
PRIVATE = ".redraft"
# The manifest of whichever corpus has files in the folder while none is finished.
_UNFINISHED = f"{PRIVATE}/unfinished.json"
_STAMPS = f"{PRIVATE}/stamps"


@contextlib.contextmanager
def claim(folder: Location) -> Iterator[Callable[[], None]]:
    """Hold the folder for one build. Gives a check that it is still held."""
    refusal = f"{folder}: another build is writing here. Wait for it, or choose another folder."
    with hold(folder / PRIVATE / "lock", refusal) as check:
        _refuse_strangers(folder, [CARD])
        yield check


def commit(folder: Location, manifest: Manifest, stored: Mapping[str, Location]) -> None:
    """Replace the old corpus by the `stored` files. The manifest goes first and comes last."""
    _refuse_strangers(folder, _files(manifest))
    old = _owned(folder)
    if (folder / MANIFEST).exists():
        move(folder / MANIFEST, folder / _UNFINISHED)
    remove(folder, [folder / name for name in old])
    write_bytes(folder / _UNFINISHED, manifest.model_dump_json(indent=1).encode())
    write_bytes(folder / CARD, data_card(manifest).encode())
    at_once(lambda name: _link(stored[name], folder / name), stored)
    write_bytes(folder / _STAMPS, _stamps(folder, manifest))
    move(folder / _UNFINISHED, folder / MANIFEST)


def is_intact(corpus: Corpus) -> bool:
    """Whether no file has been touched since the build. Only a copy without the stamps must be read to tell."""
    if not (corpus.path / _STAMPS).exists():
        return not corpus.verify()
    try:
        return read_bytes(corpus.path / _STAMPS) == _stamps(corpus.path, corpus.manifest)
    except FileNotFoundError:
        return False


def _stamps(folder: Location, manifest: Manifest) -> bytes:
    return "\n".join(at_once(lambda name: stamp(folder / name), _files(manifest))).encode()


def _link(source: Location, target: Location) -> None:
    """A hard link takes no time and no space, but not every disk has them."""
    if isinstance(source, Path) and isinstance(target, Path):
        target.parent.mkdir(parents=True, exist_ok=True)
        with contextlib.suppress(OSError):
            os.link(source, target)
            return
    copy(source, target)


def _files(manifest: Manifest) -> list[str]:
    return [CARD, *(shard.path for shard in manifest.shards()), *manifest.rejects]


def _owned(folder: Location) -> set[str]:
    """The files that earlier builds wrote."""
    paths = [path for path in (folder / MANIFEST, folder / _UNFINISHED) if path.exists()]
    return {name for path in paths for name in _files(Manifest.load(path))}


def _refuse_strangers(folder: Location, names: list[str]) -> None:
    new = sorted(set(names) - _owned(folder))
    for name, exists in zip(new, at_once(lambda name: (folder / name).exists(), new), strict=True):
        if exists:
            raise RedraftError(
                f"{folder / name}: the build would overwrite this file, which no build wrote. "
                "Move it, or choose another folder."
            )
