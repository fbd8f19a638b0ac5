"""The rooms' imports run one way, and the wheel holds all of them."""

import ast
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FORBIDDEN = {
    "corpora": [
        "apache_beam",
        "torch",
        "redraft.cli",
        "redraft.reports",
        "redraft.pipelines",
        "redraft.training",
        "redraft.scoring",
    ],
    "pipelines": ["torch", "redraft.cli", "redraft.reports", "redraft.training", "redraft.scoring"],
    "scoring": [
        "apache_beam",
        "redraft.reports",
        "torch",
        "redraft.cli",
        "redraft.pipelines",
        "redraft.training",
    ],
    "training": ["apache_beam", "redraft.reports", "redraft.cli", "redraft.pipelines"],
    "reports": ["apache_beam", "torch", "redraft.cli", "redraft.pipelines"],
    "cli": ["apache_beam", "torch"],
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            yield from (f"{prefix}{alias.name}." for alias in node.names)


@pytest.mark.parametrize("room", FORBIDDEN)
def test_imports_run_one_way(room):
    found = [(path.name, name) for path in (ROOT / room).rglob("*.py") for name in imports(path)]
    assert found
    assert not [pair for pair in found if pair[1].startswith(tuple(f"{name}." for name in FORBIDDEN[room]))]


def test_the_command_starts_without_anything_heavy():
    code = "import sys, redraft.cli.main; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"apache_beam", "torch", "pyarrow", "spacy", "numpy", "pydantic"} & set(loaded)


def test_training_alone_needs_no_text_library():
    code = "import sys, redraft.training; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"apache_beam", "spacy", "fugashi", "rapidfuzz", "orjson", "xxhash", "loky"} & set(loaded)


def test_the_wheel_holds_every_module_and_data_file(tmp_path):
    for room in FORBIDDEN:
        shutil.copytree(ROOT / room, tmp_path / room, ignore=shutil.ignore_patterns("__pycache__"))
    expected = {
        f"redraft/{path.relative_to(tmp_path).as_posix()}" for path in tmp_path.rglob("*") if path.is_file()
    }
    for name in "pyproject.toml", "README.md", "LICENSE":
        shutil.copy(ROOT / name, tmp_path)
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation"], cwd=tmp_path, check=True)
    [wheel] = (tmp_path / "dist").glob("*.whl")
    assert {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info" not in name} == expected


def test_a_process_that_works_on_text_loads_spacy_and_scipy_without_torch():
    code = "from redraft.corpora.process import *; tune_for_text(); import spacy, scipy.stats; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
