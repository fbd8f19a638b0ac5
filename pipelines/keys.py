"""Sixteen bytes that stand for a row in decisions about the whole corpus, so that no text is shuffled."""

import io
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from redraft.corpora.atomic import write_bytes
from redraft.corpora.examples import Example
from redraft.corpora.sampling import rank
from redraft.pipelines.batches import Batch, Part
from redraft.pipelines.shards import part_file

KEYS, VERDICTS = ".keys.npy", ".verdicts.npy"
_KEY = np.dtype([("rank", np.uint64), ("target", np.uint64)])


def save_keys(batch: Batch[Example], folder: Path, view: str, seed: int) -> Batch[Example]:
    """Rows of equal rank are kept or left together: a row's annotators, and in `document` its document."""
    keys = np.empty(len(batch.items), _KEY)
    keys["rank"] = [
        rank(seed, f"{e.document.id}:{0 if view == 'document' else e.position}") for e in batch.items
    ]
    keys["target"] = [rank(0, example.target) for example in batch.items]
    save_array(folder, batch.part, KEYS, keys)
    return batch


def save_array(folder: Path, part: Part, suffix: str, array: NDArray[Any]) -> None:
    np.save(content := io.BytesIO(), array, allow_pickle=False)
    write_bytes(part_file(folder, part, suffix), content.getvalue())


def load_array(folder: Path, part: Part, suffix: str) -> NDArray[Any]:
    array: NDArray[Any] = np.load(part_file(folder, part, suffix), allow_pickle=False)
    return array
