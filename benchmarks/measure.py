"""Timing whole commands."""

import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import psutil

REDRAFT = Path(sys.executable).with_name("redraft")


class Cost(NamedTuple):
    seconds: float  # wall time, from start to exit
    megabytes: float  # the peak of the resident memory of all its processes together


def reference_data() -> Path:
    if "REDRAFT_REFERENCE_DATA" not in os.environ:
        sys.exit("Set REDRAFT_REFERENCE_DATA to the folder of reference data (see docs/benchmarks.md).")
    return Path(os.environ["REDRAFT_REFERENCE_DATA"]).absolute()


def measure(*command: str | Path) -> Cost:
    start = time.perf_counter()
    process = psutil.Popen([str(word) for word in command], stdout=subprocess.DEVNULL)
    peak = 0
    while True:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)]))
        with contextlib.suppress(psutil.TimeoutExpired):
            if process.wait(0.1):
                sys.exit(f"failed: {command}")
            return Cost(time.perf_counter() - start, peak / 1e6)
