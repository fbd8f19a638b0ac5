"""One writer at a time, on a disk or in a bucket. A killed writer does not keep its lock."""

import contextlib
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from redraft.corpora.errors import RedraftError
from redraft.corpora.places import Location, read_bytes

BEAT_SECONDS = 3.0
_MISSED_BEATS = 10  # after which a holder counts as dead


class Busy(RedraftError):
    """Another process holds the lock."""


@contextlib.contextmanager
def hold(path: Location, refusal: str) -> Iterator[Callable[[], None]]:
    """Take the lock or raise `Busy`. Gives a check to call before a step that two must never take at once."""
    if not isinstance(path, Path):
        with _Lease(path, refusal) as lease:
            yield lease.renew
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path).acquire(timeout=0)
    except Timeout as error:
        raise Busy(refusal) from error
    with lock:
        yield lambda: None


class _Lease:
    """An object that its holder keeps rewriting. Others watch for a change, so no two clocks need agree."""

    def __init__(self, path: Location, refusal: str) -> None:
        self._path, self._refusal, self._token = path, refusal, uuid.uuid4().hex
        self._released, self._renewing = threading.Event(), threading.Lock()
        self._heart = threading.Thread(target=self._beat, daemon=True)

    def __enter__(self) -> "_Lease":
        seen = self._read()
        for _ in range(_MISSED_BEATS if seen else 0):
            time.sleep(BEAT_SECONDS)
            if not (now := self._read()):
                seen = ""
                break
            if now != seen:
                raise Busy(self._refusal)
        if seen:
            self._path.unlink(missing_ok=True)
        try:
            with self._path.open("xb") as file:
                file.write(self._token.encode())
        except FileExistsError as error:
            raise Busy(self._refusal) from error
        self._heart.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._released.set()
        self._heart.join()
        if self._read().startswith(self._token):
            self._path.unlink(missing_ok=True)

    def renew(self) -> None:
        with self._renewing:
            if not self._read().startswith(self._token):
                raise Busy(self._refusal)
            self._path.write_bytes(f"{self._token} {time.time()}".encode())

    def _beat(self) -> None:
        while not self._released.wait(BEAT_SECONDS):
            with contextlib.suppress(Exception):  # the next beat may succeed, and `renew` shows a lost lease
                self.renew()

    def _read(self) -> str:
        try:
            return read_bytes(self._path).decode()
        except FileNotFoundError:
            return ""
