"""Worker processes for text work on this machine."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager
from typing import TypeVar

import loky

from redraft.corpora.errors import RedraftError
from redraft.corpora.process import tune_for_text

T = TypeVar("T")
U = TypeVar("U")

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def count_workers(asked: int | None, work: int, work_per_worker: int) -> int:
    """As many as were asked for, or one a core, but none that would take longer to start than to work."""
    if asked is not None and asked < 1:
        raise RedraftError(f"workers must be at least 1, but it is {asked}.")
    return asked or min(int(loky.cpu_count()), 1 + work // work_per_worker)


@contextmanager
def process_pool(workers: int) -> Iterator[Executor]:
    """loky starts clean processes without running the caller's main module again, and sees one die."""
    pool = loky.ProcessPoolExecutor(
        workers, initializer=_prepare_worker, initargs=[os.getpid()], env=_ONE_THREAD
    )
    try:
        yield pool
    except loky.BrokenProcessPool as error:
        raise RedraftError("a worker died, perhaps for lack of memory. Try fewer --workers.") from error
    finally:
        pool.shutdown(kill_workers=True)


def map_in_order(function: Callable[[T], U], items: Iterable[T], workers: int) -> Iterator[U]:
    """Like `map`, on several cores, with only a few items in flight."""
    if workers == 1:
        yield from map(function, items)
        return
    with process_pool(workers) as pool:
        flying: deque[Future[U]] = deque()
        for item in items:
            flying.append(pool.submit(function, item))
            if len(flying) > 3 * workers:
                yield flying.popleft().result()
        for future in flying:
            yield future.result()


def _end_with(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _prepare_worker(parent: int) -> None:
    threading.Thread(target=_end_with, args=[parent], daemon=True).start()  # even if that is killed
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the parent, which ends the workers
    tune_for_text()
