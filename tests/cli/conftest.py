import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def redraft(tmp_path):
    """Run the installed command in a scratch folder."""

    def run(*arguments, stdin=None):
        command = [Path(sys.executable).with_name("redraft"), *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, input=stdin, capture_output=True, encoding="utf-8")

    return run
