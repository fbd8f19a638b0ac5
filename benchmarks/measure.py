"""Timing whole commands, and what a benchmark reports."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

import psutil

REDRAFT = Path(sys.executable).with_name("redraft")


class Cost(NamedTuple):
    seconds: float  # wall time, from start to exit
    megabytes: float  # the peak of the resident memory of all its processes together


class Result(NamedTuple):
    """A row of the table. The costs are in seconds, or in another unit of which less is better."""

    work: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    remark: str = ""
    unit: str = "s"


def reference_data() -> Path:
    if "REDRAFT_REFERENCE_DATA" not in os.environ:
        sys.exit("Set REDRAFT_REFERENCE_DATA to the folder of reference data (see docs/benchmarks.md).")
    return Path(os.environ["REDRAFT_REFERENCE_DATA"]).absolute()


def measure(*command: str | Path, folder: Path | None = None) -> Cost:
    with tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = psutil.Popen(list(map(str, command)), cwd=folder, stdout=subprocess.DEVNULL, stderr=errors)
        peak = 0
        while True:
            with contextlib.suppress(psutil.Error):
                peak = max(
                    peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
                )
            with contextlib.suppress(psutil.TimeoutExpired):
                if process.wait(0.1):
                    errors.seek(0)
                    sys.exit(f"{errors.read()}failed: {command}")
                return Cost(time.perf_counter() - start, peak / 1e6)


def in_own_process(module: str, *arguments: str | Path) -> Any:
    """The JSON that a module prints last. No contestant then inherits another's threads or heap."""
    command = [sys.executable, "-m", module, *arguments]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout.splitlines()[-1])
