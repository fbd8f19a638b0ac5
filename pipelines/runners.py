"""Running a job: on this machine's cores, or wherever Beam options send it."""

import logging
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar

import apache_beam as beam
from apache_beam.options.pipeline_options import PipelineOptions, StandardOptions

from redraft.corpora.errors import RedraftError
from redraft.corpora.workers import process_pool

T = TypeVar("T")
Job = Callable[[Any, Sequence[T]], None]  # adds the work on some items to a pipeline

_SHARES_PER_WORKER = 8  # enough to even out the load; each share pays for starting a pipeline
_LARGEST_SHARE = 16  # items, and so the most that a killed worker loses


@dataclass(frozen=True)
class Runner:
    pool: Executor | None
    workers: int
    beam_options: Sequence[str]
    progress: Callable[[str, int, int], None]

    def run(
        self,
        name: str,
        job: Job[T],
        items: Sequence[T],
        on_done: Callable[[Sequence[T]], None] = lambda share: None,
    ) -> None:
        """Run `job` on all items, a share at a time, and call `on_done` with each share that is finished."""
        count = max(self.workers * _SHARES_PER_WORKER, -(-len(items) // _LARGEST_SHARE))
        count = min(1 if self.beam_options else count, len(items))
        done = 0
        if items:
            self.progress(name, 0, len(items))
        for share in self._finished(job, [items[i::count] for i in range(count)]):
            on_done(share)
            done += len(share)
            self.progress(name, done, len(items))

    def _finished(self, job: Job[T], shares: list[Sequence[T]]) -> Iterator[Sequence[T]]:
        if self.pool is None:
            for share in shares:
                _run(job, share, self.beam_options)
                yield share
        else:
            futures = {self.pool.submit(_run, job, share, ()): share for share in shares}
            for future in as_completed(futures):
                future.result()
                yield futures[future]


@contextmanager
def start_runner(
    workers: int, beam_options: Sequence[str], progress: Callable[[str, int, int], None]
) -> Iterator[Runner]:
    """Beam's multi-processing opens ports and hangs on a dead worker, so a process pool shares the work."""
    with nullcontext() if workers == 1 or beam_options else process_pool(workers) as pool:
        yield Runner(pool, workers, beam_options, progress)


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
