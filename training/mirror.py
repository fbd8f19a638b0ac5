"""A run whose folder is in a bucket works in a local copy, which is uploaded at each checkpoint."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from redraft.corpora.digests import digest
from redraft.corpora.locks import hold
from redraft.corpora.places import Location, at_once, cache_folder, copy, files_under, name_in, remove, stamp
from redraft.training.model_folder import CHECKPOINT, CONFIG, IN_RUN, WEIGHTS
from redraft.training.run_folder import CACHE, LOCK, RECORD, check_free

_SEALS = (f"{CHECKPOINT}/{WEIGHTS}", f"{IN_RUN}/{CONFIG}")  # each vouches for the files beside it


def working_folder(out: Location) -> Path:
    if isinstance(out, Path):
        return out
    return cache_folder() / "runs" / digest(out)


@contextmanager
def mirrored(out: Location) -> Iterator[Callable[[], None]]:
    """Hold `out`, and bring the working folder level with it. Gives the function that uploads what has changed."""
    folder = working_folder(out)
    check_free(out)
    with hold(out / LOCK, f"{out}: another run is training here. Give --out another folder.") as check_lock:
        if folder == out:
            yield lambda: None
            return
        remove(folder, [folder / name for name in _names(folder)])
        at_once(lambda name: copy(out / name, folder / name), _names(out))
        uploaded = {name: stamp(folder / name) for name in _names(folder)}

        def upload() -> None:
            """In an order that a kill cannot spoil: a seal comes after its files, and goes before them."""
            check_lock()
            now = {name: stamp(folder / name) for name in _names(folder)}
            changed, gone = {name for name in now if now[name] != uploaded.get(name)}, uploaded.keys() - now
            for names in changed - {*_SEALS, RECORD}, changed & {*_SEALS}:
                at_once(lambda name: copy(folder / name, out / name), names)
            for names in gone & {*_SEALS}, gone - {*_SEALS}:
                remove(out, [out / name for name in names])
            if RECORD in changed:
                copy(folder / RECORD, out / RECORD)
            uploaded.clear()
            uploaded.update(now)

        yield upload
        upload()
        remove(folder, files_under(folder))


def _names(folder: Location) -> list[str]:
    """All but the token cache, the lock and scratch files."""
    paths = [path for path in files_under(folder) if not path.name.startswith(".")]
    return [name for path in paths if not (name := name_in(folder, path)).startswith(f"{CACHE}/")]
