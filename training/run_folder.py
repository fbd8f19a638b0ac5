"""The folder that one run writes, and the rule for going on in it."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from redraft.corpora.atomic import write_bytes
from redraft.corpora.errors import RedraftError
from redraft.corpora.places import Location
from redraft.corpora.versioned import read_versioned
from redraft.training.logs import BOARD, LOG
from redraft.training.model_folder import CHECKPOINT, CONFIG, FILES, IN_RUN, WEIGHTS

FORMAT_VERSION = 1
RECORD, CACHE, LOCK = "redraft-run.json", "cache", ".lock"
REPLACED = "replaced-model"  # an overwritten run's model, until the new one is saved


class OtherRun(RedraftError):
    def __init__(self, found: str) -> None:
        super().__init__(f"{found} Resume it as it was, give --out another folder, or pass --overwrite.")
        self.found = found


def check_free(path: Location) -> None:
    if (path / RECORD).is_file() or not path.exists():
        return
    if path.is_file() or any(entry.name != LOCK and entry.suffix != ".tmp" for entry in path.iterdir()):
        raise RedraftError(f"{path}: exists, and is not a run folder. Give --out a new or empty folder.")


@contextmanager
def claim(path: Path, name: Location, identity: dict[str, Any], overwrite: bool) -> Iterator[None]:
    """Ready `path` for the run that `identity` describes. An earlier run there goes on only if it is the same."""
    record = json.dumps({"format_version": FORMAT_VERSION, **identity}, indent=2)
    if not overwrite and (is_finished(path) or (path / CHECKPOINT / WEIGHTS).exists()):
        stored = read_versioned(path / RECORD, "run", FORMAT_VERSION)
        if changes := list(_changes(stored, json.loads(record), "")):
            raise OtherRun(f"{name}: holds a run with other settings: {'; '.join(changes)}.")
    else:
        if is_finished(path):
            (path / REPLACED).mkdir(exist_ok=True)
            for file in FILES:
                (path / IN_RUN / file).replace(path / REPLACED / file)
        remove_model(path)
        for folder in CHECKPOINT, BOARD:
            shutil.rmtree(path / folder, ignore_errors=True)
        (path / LOG).unlink(missing_ok=True)
        write_bytes(path / RECORD, f"{record}\n".encode())
    yield
    shutil.rmtree(path / REPLACED, ignore_errors=True)


def is_finished(path: Path) -> bool:
    return (path / IN_RUN / CONFIG).exists()


def remove_model(path: Path) -> None:
    for name in FILES:
        (path / IN_RUN / name).unlink(missing_ok=True)


def _changes(old: Any, new: Any, key: str) -> Iterator[str]:
    """Settings that only one record has come from another version of Redraft, and are passed over."""
    if isinstance(old, dict) and isinstance(new, dict):
        if key.endswith(("stages.", "tables.")) and list(old) != list(new):
            yield f"{key[:-1]} were {', '.join(old)}, now {', '.join(new)}"
            return
        for name in (name for name in old if name in new):
            yield from _changes(old[name], new[name], f"{key}{name}.")
    elif old != new:
        yield f"{key[:-1]} was {old}, now {new}"
