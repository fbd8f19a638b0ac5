"""Running a job: on this machine's cores, or wherever Beam options send it."""

import logging
import re
import uuid
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, as_completed
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, TypeVar

import apache_beam as beam
from apache_beam.options import pipeline_options

from redraft.corpora.errors import RedraftError
from redraft.corpora.progress import Progress
from redraft.corpora.workers import process_pool

T = TypeVar("T")
Job = Callable[[Any, Sequence[T]], None]  # adds the work on some items to a pipeline

_SHARES_PER_WORKER = 8  # enough to even out the load; each share pays for starting a pipeline
_LARGEST_SHARE = 16  # items, and so the most that a killed worker loses
_DASK = "apache_beam.runners.dask.dask_runner.DaskRunner"


class DryRun(RedraftError):
    """The runner accepted a job's graph, and was told not to run it."""


@dataclass(frozen=True)
class Runner:
    pool: Executor | None
    workers: int
    beam_options: Sequence[str]
    progress: Progress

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
        for share in self._finished(name, job, [items[i::count] for i in range(count)]):
            on_done(share)
            done += len(share)
            self.progress(name, done, len(items))

    def _finished(self, name: str, job: Job[T], shares: list[Sequence[T]]) -> Iterator[Sequence[T]]:
        if self.pool is None:
            for share in shares:
                run_job(name, job, share, self.beam_options)
                yield share
        else:
            futures = {self.pool.submit(run_job, name, job, share, ()): share for share in shares}
            for future in as_completed(futures):
                future.result()
                yield futures[future]


@contextmanager
def start_runner(workers: int, beam_options: Sequence[str], progress: Progress) -> Iterator[Runner]:
    """Beam's multi-processing opens ports and hangs on a dead worker, so a process pool shares the work."""
    with nullcontext() if workers == 1 or beam_options else process_pool(workers) as pool:
        yield Runner(pool, workers, beam_options, progress)


def is_dataflow(beam_options: Sequence[str]) -> bool:
    return "dataflow" in str(_parse(beam_options).view_as(pipeline_options.StandardOptions).runner).lower()


def is_dry_run(beam_options: Sequence[str]) -> bool:
    return bool(beam_options and _parse(beam_options).view_as(pipeline_options.TestOptions).dry_run)


def run_job(name: str, job: Job[T], items: Sequence[T], beam_options: Sequence[str]) -> None:
    # Beam would log the traceback of each error that it also raises.
    logging.getLogger("apache_beam.runners.common").disabled = True
    options = _options(name, beam_options)
    try:
        pipeline = beam.Pipeline(options=options)
    except (ValueError, ImportError) as error:
        raise RedraftError(f"Beam options {' '.join(beam_options)}: {error}") from error
    if beam_options:
        _refuse_strangers(options)
    job(pipeline, items)
    try:
        result = pipeline.run()
        if is_dry_run(beam_options):
            raise DryRun(f"Dry run: the runner accepts the graph of the {name} job. No corpus was built.")
        try:
            result.wait_until_finish()
        except (KeyboardInterrupt, SystemExit):
            result.cancel()  # or a cluster would go on, at its owner's cost
            raise
        except AssertionError as error:  # Dataflow's runner lost sight of a job that still runs
            if not is_dataflow(beam_options):
                raise
            result.cancel()
            raise RedraftError(f"the {name} job could not be followed, and was cancelled: {error}") from error
    except ValueError as error:
        if not beam_options:
            raise
        raise RedraftError(f"the {name} job, with {' '.join(beam_options)}: {error}") from error
    except RedraftError as error:
        raise type(error)(str(error).partition(" [while running")[0]) from None
    except RuntimeError as error:
        if str(error).startswith("KeyboardInterrupt"):  # as Beam wraps it
            raise KeyboardInterrupt from None
        raise
    if result.state != "DONE":  # not every runner raises for a job that was cancelled
        raise RedraftError(f"the {name} job ended as {result.state}. The same command resumes the build.")


def _refuse_strangers(options: Any) -> None:
    """Beam would only warn, and a mistyped --runner would build here. Some runners' servers add options."""
    if re.search(
        "fnapi|dask|dataflow", options.view_as(pipeline_options.StandardOptions).runner, re.IGNORECASE
    ):
        known = options.get_all_options()
        if strangers := [
            name for name in options.get_all_options(retain_unknown_options=True) if name not in known
        ]:
            nearest = get_close_matches(strangers[0], known, n=1)
            raise RedraftError(
                f"unknown Beam option --{strangers[0]}." + "".join(f" Did you mean --{x}?" for x in nearest)
            )


def _parse(beam_options: Sequence[str]) -> Any:
    return pipeline_options.PipelineOptions(list(beam_options))


def _options(name: str, beam_options: Sequence[str]) -> Any:
    options = _parse(beam_options)
    standard = options.view_as(pipeline_options.StandardOptions)
    cloud = options.view_as(pipeline_options.GoogleCloudOptions)
    if cloud.template_location:
        raise RedraftError(
            "--template_location: a build is three jobs, each planned from the last one's output."
        )
    standard.runner = standard.runner or "FnApiRunner"  # the default runner downloads a binary
    if re.search(r"dask(runner)?$", standard.runner, re.IGNORECASE):
        standard.runner = _DASK
        if not any(re.match("--dask_n?partition", option) for option in beam_options):
            # By default one Dask worker would take 128 chunks, and hold them all in memory.
            return _options(name, [*beam_options, "--dask_partition_size=1"])
    # Dataflow refuses the name of a running job, and the sources of one build may be extracted side by side.
    cloud.job_name = f"{cloud.job_name or 'redraft'}-{name}-{uuid.uuid4().hex[:8]}"
    return options
