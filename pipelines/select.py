"""The second job: which candidate rows stay. It reads their keys, a part at a time, and never their text."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import apache_beam as beam
import numpy as np
from numpy.typing import NDArray

from redraft.pipelines.batches import Part
from redraft.pipelines.keys import KEYS, VERDICTS, load_array, save_array
from redraft.pipelines.recipe import Recipe, table_name
from redraft.pipelines.shards import Receipt
from redraft.pipelines.workspace import Workspace, load_receipts

KEEP, USED_BY_CI, OVER_LIMIT = range(3)
REASONS = {USED_BY_CI: "used by ci", OVER_LIMIT: "over the limit"}
Hashes = NDArray[np.uint64]
_NONE: Hashes = np.empty(0, np.uint64)


def select(pipeline: Any, recipes: Sequence[Recipe], workspace: Workspace) -> None:
    pipeline | beam.Create(recipes) | "Judge rows" >> beam.Map(_judge_corpus, workspace)


def _judge_corpus(recipe: Recipe, workspace: Workspace) -> None:
    tables = [
        (view, workspace.staged(table_name(name, view)), split, settings.limit.get(split))
        for name, source in recipe.sources.items()
        for view, settings in source.views.chosen().items()
        for split in source.files
    ]
    # By text, over all sources and splits, so that a paragraph that stands twice cannot be in both views.
    used = [_NONE]
    for view, folder, split, limit in tables:
        if view == "ci":
            _judge(folder, split, limit, _NONE)
            used += [
                keys["target"][load_array(folder, p, VERDICTS) == KEEP] for p, keys in _keys(folder, split)
            ]
    in_ci = np.sort(np.concatenate(used))
    for view, folder, split, limit in tables:
        if view != "ci":
            _judge(folder, split, limit, in_ci if view == "unpaired" else _NONE)


def _judge(folder: Path, split: str, limit: int | None, taken: Hashes) -> None:
    """Keep the `limit` rows of lowest rank among those whose target is not `taken`."""
    first_out = None
    if limit is not None:
        free = [keys["rank"][~_contains(taken, keys["target"])] for _, keys in _keys(folder, split)]
        ranks = np.concatenate(free)
        if len(ranks) > limit:
            ranks.partition(limit)
            first_out = ranks[limit]
    for part, keys in _keys(folder, split):
        verdicts = np.full(len(keys), KEEP, np.uint8)
        if first_out is not None:
            verdicts[keys["rank"] >= first_out] = OVER_LIMIT
        verdicts[_contains(taken, keys["target"])] = USED_BY_CI
        save_array(folder, part, VERDICTS, verdicts)


def _keys(folder: Path, split: str) -> Iterator[tuple[Part, NDArray[Any]]]:
    for receipt in load_receipts(Receipt, folder, split):
        yield receipt.part, load_array(folder, receipt.part, KEYS)


def _contains(ordered: Hashes, values: Hashes) -> NDArray[np.bool_]:
    return np.searchsorted(ordered, values, "right") > np.searchsorted(ordered, values, "left")
