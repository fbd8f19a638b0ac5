"""Running a job: on this machine's cores, or wherever Beam options send it."""

import gc
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, Executor, ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import apache_beam as beam
import loky
from apache_beam.options.pipeline_options import PipelineOptions, StandardOptions

from redraft.corpora.errors import RedraftError

T = TypeVar("T")
Job = Callable[[Any, Sequence[T]], None]  # adds the work on some items to a pipeline

_SHARES_PER_WORKER = 8  # enough to even out the load; each share pays for starting a pipeline


@dataclass(frozen=True)
class Runner:
    executor: Executor
    shares: int
    beam_options: Sequence[str]

    def run(self, job: Job[T], items: Sequence[T], poll: Callable[[], None]) -> None:
        """Run `job` on all items, and call `poll` while it runs."""
        count = min(self.shares, len(items))
        pending = {self.executor.submit(_run, job, items[i::count], self.beam_options) for i in range(count)}
        try:
            while pending:
                done, pending = wait(pending, timeout=0.25, return_when=FIRST_EXCEPTION)
                for future in done:
                    future.result()
                poll()
        except loky.BrokenProcessPool as error:
            raise RedraftError("a worker died, perhaps for lack of memory. Try fewer --workers.") from error


@contextmanager
def start_runner(workers: int, beam_options: Sequence[str]) -> Iterator[Runner]:
    """Beam's multi-processing opens ports and hangs on a dead worker, so a process pool shares the work."""
    if workers == 1 or beam_options:
        with ThreadPoolExecutor(1) as thread:
            yield Runner(thread, 1, beam_options)
        return
    # loky starts clean processes without running the caller's main module again.
    pool = loky.ProcessPoolExecutor(workers, initializer=_prepare_worker)
    try:
        yield Runner(pool, workers * _SHARES_PER_WORKER, ())
    finally:
        pool.shutdown(kill_workers=True)


def _prepare_worker() -> None:
    # A batch is millions of tuples without cycles, which the collector would scan again and again.
    gc.freeze()
    gc.set_threshold(200_000)


def _run(job: Job[T], items: Sequence[T], beam_options: Sequence[str]) -> None:
    options = PipelineOptions(list(beam_options))
    standard = options.view_as(StandardOptions)
    standard.runner = standard.runner or "FnApiRunner"  # the default runner downloads a binary
    try:
        with beam.Pipeline(options=options) as pipeline:
            job(pipeline, items)
    except RedraftError as error:
        raise RedraftError(str(error).partition(" [while running")[0]) from None
