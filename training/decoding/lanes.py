"""Two batches at once on a CPU: one's Python runs while the other's products do, and no core waits for another."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

T = TypeVar("T")
U = TypeVar("U")

_LANES = 2  # more would queue for the interpreter


def side_by_side(work: Callable[[T], U], items: Sequence[T], device: torch.device) -> list[U]:
    """Like `map`. The lanes share out torch's threads."""
    threads = torch.get_num_threads()
    if device.type != "cpu" or min(threads, len(items)) < _LANES:
        return list(map(work, items))
    try:
        with ThreadPoolExecutor(
            _LANES, initializer=torch.set_num_threads, initargs=(threads // _LANES,)
        ) as pool:
            return list(pool.map(work, items))
    finally:
        torch.set_num_threads(threads)  # a lane's setting is also the default of threads that start later
