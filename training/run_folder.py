"""The folder that one run writes: its recipe, log, token cache and model."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from redraft.corpora.errors import RedraftError
from redraft.training import model_folder
from redraft.training.events import Event
from redraft.training.recipe import Recipe

RECIPE, LOG, CACHE, LOCK = "redraft-run.json", "log.jsonl", "cache", ".lock"


@dataclass(frozen=True)
class RunFolder:
    path: Path

    @property
    def cache(self) -> Path:
        return self.path / CACHE

    @property
    def model(self) -> Path:
        return self.path / model_folder.IN_RUN

    def log(self, event: Event) -> None:
        with (self.path / LOG).open("a", encoding="utf-8") as file:
            file.write(json.dumps({"event": type(event).__name__, **asdict(event)}) + "\n")


@contextmanager
def claim(path: Path, recipe: Recipe, *, overwrite: bool) -> Iterator[RunFolder]:
    """Hold `path` for one run. With `overwrite`, an earlier run's log and model go; nothing else does."""
    if path.exists() and not (path / RECIPE).is_file() and not _is_empty_folder(path):
        raise RedraftError(f"{path}: exists, and is not a run folder. Give --out a new or empty folder.")
    path.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(path / LOCK).acquire(timeout=0)
    except Timeout as error:
        raise RedraftError(f"{path}: another run is training here. Give --out another folder.") from error
    with lock:
        if (path / RECIPE).exists() and not overwrite:
            raise RedraftError(
                f"{path}: holds an earlier run. Give --out another folder, or pass --overwrite."
            )
        run = RunFolder(path)
        for file in (*(run.model / name for name in model_folder.FILES), path / LOG):
            file.unlink(missing_ok=True)
        (path / RECIPE).write_text(recipe.model_dump_json(indent=2) + "\n", encoding="utf-8")
        yield run


def _is_empty_folder(path: Path) -> bool:
    return path.is_dir() and all(entry.name == LOCK for entry in path.iterdir())
