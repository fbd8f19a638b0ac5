"""Servers on loopback, and running `redraft` where it can reach nothing else."""

import contextlib
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BIN = Path(sys.executable).parent
OFFLINE = {
    "PYTHONPATH": str(ROOT / "tests/loopback"),
    "LOOPBACK_ONLY": "1",
    "NO_GCE_CHECK": "true",
    "AWS_EC2_METADATA_DISABLED": "true",
    "GCSFS_EXPERIMENTAL_ZB_HNS_SUPPORT": "false",  # it would ask Google for each bucket's type
    "FSSPEC_GS_TOKEN": "anon",
    "AWS_ACCESS_KEY_ID": "test",
    "AWS_SECRET_ACCESS_KEY": "test",
    "AWS_DEFAULT_REGION": "us-east-1",
    "NO_PROXY": "*",
    "no_proxy": "*",
}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def serving(command, port=None):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(list(map(str, command)), env=os.environ | OFFLINE, **quiet)
    try:
        while port:
            assert process.poll() is None, command
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.1)
        yield process
    finally:
        process.kill()
        process.wait()


def run(*command, env=None, fails=False, cwd=None):
    """All that it printed."""
    done = subprocess.run(
        list(map(str, command)),
        env=os.environ | OFFLINE | (env or {}),
        cwd=cwd,
        capture_output=True,
        text=True,
    )
    assert bool(done.returncode) == fails, (done.stdout + done.stderr)[-4000:]
    return done.stdout + done.stderr


def other_environment(name):
    """The programs of an environment that `make test` sets up inside this one."""
    if not (folder := BIN.parent / name / "bin").exists():
        pytest.skip(f"`make test` sets up the {name} environment")
    return folder
