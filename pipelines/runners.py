"""Running a job: on this machine's cores, or wherever Beam options send it."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions, StandardOptions

from redraft.corpora.errors import RedraftError
from redraft.corpora.workers import process_pool

T = TypeVar("T")
Job = Callable[[Any, Sequence[T]], None]  # adds the work on some items to a pipeline

_SHARES_PER_WORKER = 8  # enough to even out the load; each share pays for starting a pipeline


@dataclass(frozen=True)
class Runner:
    pool: Executor | None
    shares: int
    beam_options: Sequence[str]

    def run(self, job: Job[T], items: Sequence[T], poll: Callable[[], None]) -> None:
        """Run `job` on all items, and call `poll` while it runs."""
        with _polling(poll):
            if self.pool is None:
                _run(job, items, self.beam_options)
                return
            count = min(self.shares, len(items))
            shares = [self.pool.submit(_run, job, items[i::count], ()) for i in range(count)]
            for done in as_completed(shares):
                done.result()


@contextmanager
def _polling(poll: Callable[[], None]) -> Iterator[None]:
    finished = threading.Event()

    def repeat() -> None:
        while not finished.wait(0.25):
            poll()

    (thread := threading.Thread(target=repeat)).start()
    try:
        yield
    finally:
        finished.set()
        thread.join()
    poll()


@contextmanager
def start_runner(workers: int, beam_options: Sequence[str]) -> Iterator[Runner]:
    """Beam's multi-processing opens ports and hangs on a dead worker, so a process pool shares the work."""
    if workers == 1 or beam_options:
        yield Runner(None, 1, beam_options)
        return
    with process_pool(workers) as pool:
        yield Runner(pool, workers * _SHARES_PER_WORKER, ())


def _run(job: Job[T], items: Sequence[T], beam_options: Sequence[str]) -> None:
    options = PipelineOptions(list(beam_options))
    standard = options.view_as(StandardOptions)
    standard.runner = standard.runner or "FnApiRunner"  # the default runner downloads a binary
    try:
        pipeline = beam.Pipeline(options=options)
    except ValueError as error:
        raise RedraftError(f"Beam options {' '.join(beam_options)}: {error}") from error
    # Beam would log the traceback of each error that it also raises.
    logging.getLogger("apache_beam.runners.common").disabled = True
    try:
        with pipeline:
            job(pipeline, items)
    except RedraftError as error:
        raise RedraftError(str(error).partition(" [while running")[0]) from None
    except RuntimeError as error:
        if str(error).startswith("KeyboardInterrupt"):  # as Beam wraps it
            raise KeyboardInterrupt from None
        raise
