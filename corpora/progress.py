"""How long work tells its caller where it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # the job, how much of it is done, and of how much


def unwatched(job: str, done: int, total: int) -> None:
    """For a caller who does not ask."""
