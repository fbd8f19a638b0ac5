"""Files on this machine or in a bucket, and the few operations on which the two differ."""

import hashlib
import io
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar, cast

from redraft.corpora.errors import RedraftError

if TYPE_CHECKING:
    from upath import UPath

    Location: TypeAlias = Path | UPath
else:  # a machine that reads no bucket need not load, or have, the libraries for one
    Location = Path

T = TypeVar("T")
U = TypeVar("U")

# `Path` makes one slash of the two.
_URL = re.compile(r"([a-z][a-z0-9+]+):(?:/+|$)(.*)", re.IGNORECASE | re.DOTALL)
_EXTRAS = {"gs": "gcp", "s3": "s3"}
_REQUESTS_AT_ONCE = 16


def is_url(given: str | Location) -> bool:
    return bool(_URL.fullmatch(str(given)))


def locate(given: str | Location) -> Location:
    """A local path, or an object or prefix under `gs://` or `s3://`."""
    if not isinstance(given, str | Path):
        return given
    if not (url := _URL.fullmatch(str(given))):
        return Path(given)
    scheme = url[1].lower()
    if scheme not in _EXTRAS or not url[2]:
        raise RedraftError(
            f"{scheme}://{url[2]}: expected a local path, or one in a bucket, under gs:// or s3://."
        )
    try:
        from upath import UPath

        # Other machines write there too, so no listing may be remembered.
        path = UPath(f"{scheme}://{url[2]}", use_listings_cache=False)
        path.fs  # noqa: B018 (it loads the bucket's library)
    except ImportError as error:
        raise RedraftError(
            f"{scheme}:// needs more packages. In Redraft's clone, run: pip install '.[{_EXTRAS[scheme]}]'"
        ) from error
    return path


def cache_folder() -> Path:
    """Where this machine keeps what it fetches."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("REDRAFT_CACHE") or user_cache_path("redraft")).absolute()


def at_once(function: Callable[[T], U], items: Iterable[T]) -> list[U]:
    """`map` in threads, since each request to a bucket waits for tens of milliseconds."""
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as threads:
        return list(threads.map(function, items))


def files_under(folder: Location) -> list[Location]:
    """At any depth, in order. A missing folder has none."""
    if isinstance(folder, Path):
        return sorted(Path(parent, name) for parent, _, names in os.walk(folder) for name in names)
    prefix = f"{folder.path.rstrip('/')}/"
    names = [name.removeprefix(prefix) for name in folder.fs.find(prefix) if name.startswith(prefix)]
    return [folder / name for name in sorted(names) if name and not name.endswith("/")]


def name_in(folder: Location, path: Location) -> str:
    return path.as_posix().removeprefix(folder.as_posix().rstrip("/") + "/")


def stamp(path: Location) -> str:
    """Changes whenever the file does, and costs no reading."""
    if isinstance(path, Path):
        status = path.stat()
        return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    about = path.fs.info(path.path)
    return " ".join(str(about.get(key)) for key in ("size", "generation", "crc32c", "ETag"))


def open_bytes(path: Location) -> io.BufferedReader:
    """fsspec's own files cannot peek, and copy a whole block for each line."""
    return (
        path.open("rb")
        if isinstance(path, Path)
        else io.BufferedReader(cast(io.RawIOBase, path.open("rb")), 1 << 20)
    )


def read_bytes(path: Location) -> bytes:
    """In one request, so that an object which is being replaced still comes whole."""
    content: bytes = path.read_bytes() if isinstance(path, Path) else path.fs.cat_file(path.path)
    return content


def sha256(path: Location) -> str:
    with open_bytes(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def copy(source: Location, target: Location) -> None:
    """Within a bucket, the bytes do not pass through this machine."""
    if isinstance(target, Path):
        target.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(source, Path):
            shutil.copyfile(source, target)
        else:
            source.fs.get_file(source.path, str(target))
    elif isinstance(source, Path):
        target.fs.put_file(str(source), target.path)
    else:
        source.fs.cp_file(source.path, target.path)


def move(source: Location, target: Location) -> None:
    if isinstance(source, Path) and isinstance(target, Path):
        os.replace(source, target)
    else:
        copy(source, target)
        source.unlink()


def remove(folder: Location, paths: Iterable[Location]) -> None:
    """Delete files under `folder`, and the folders between that they leave empty."""
    paths = list(paths)
    at_once(lambda path: path.unlink(missing_ok=True), paths)
    if isinstance(folder, Path):
        parents = {folder / parent for path in paths for parent in Path(name_in(folder, path)).parents[:-1]}
        for parent in sorted(parents, reverse=True):
            if parent.is_dir() and not any(parent.iterdir()):
                parent.rmdir()


@contextmanager
def local_copy(path: Location) -> Iterator[Path]:
    """For libraries that open files by name."""
    if isinstance(path, Path):
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy(path, scratch := Path(folder, path.name))
        yield scratch
