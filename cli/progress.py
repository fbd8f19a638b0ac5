"""Progress bars, on standard error."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_bars() -> Iterator[Callable[[str, int, int], None]]:
    """Gives a function of a job's name, how much of it is done, and of how much."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress, TaskID

    bars = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True))
    tasks: dict[str, TaskID] = {}

    def show(job: str, done: int, total: int) -> None:
        if job not in tasks:
            bars.start()
            tasks[job] = bars.add_task(escape(job), total=total or None)
        bars.update(tasks[job], completed=done)

    try:
        yield show
    finally:
        if tasks:
            bars.stop()
