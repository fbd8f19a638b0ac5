"""The second job: which candidate rows stay. It reads their keys and fingerprints, and never their text."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import apache_beam as beam
import numpy as np
import orjson
from numpy.typing import NDArray

from redraft.corpora.atomic import write_bytes
from redraft.corpora.filters import BEYOND_LIMIT
from redraft.corpora.splitting import is_training
from redraft.pipelines.cleaning import Drops, find_drops
from redraft.pipelines.keys import KEYS, load_array, save_array
from redraft.pipelines.recipe import Recipe
from redraft.pipelines.shards import part_file
from redraft.pipelines.workspace import Staged, Workspace

VERDICTS, DROPS = ".verdicts.npy", ".drops"
KEEP, DROPPED, USED_BY_CI, OVER_LIMIT = range(4)
SKIPS = {USED_BY_CI: "used by ci", OVER_LIMIT: BEYOND_LIMIT.reason}
Hashes = NDArray[np.uint64]
_NONE: Hashes = np.empty(0, np.uint64)


def select(pipeline: Any, recipes: Sequence[Recipe], workspace: Workspace) -> None:
    pipeline | beam.Create(recipes) | "Judge rows" >> beam.Map(_judge_corpus, workspace)


def _judge_corpus(recipe: Recipe, workspace: Workspace) -> None:
    parts = workspace.staged_parts(recipe)
    held_out = [staged for staged in parts if not is_training(staged.part.split)]
    tables = [list(group) for _, group in groupby(parts, lambda staged: staged.table)]
    # `ci` goes first. It is held against `unpaired` by text, over all sources and splits.
    in_ci = [_NONE]
    for table in sorted(tables, key=lambda table: table[0].view != "ci"):
        view, source = table[0].view, recipe.sources[table[0].part.source]
        training = [staged for staged in table if is_training(staged.part.split)]
        drops = find_drops(training, held_out, recipe.clean, workspace) if training else {}
        by_part = {training[number].part: own for number, own in drops.items()}
        taken = np.sort(np.concatenate(in_ci)) if view == "unpaired" else _NONE
        for split in source.splits:
            own = [staged for staged in table if staged.part.split == split]
            dropped = {number: by_part.get(staged.part, {}) for number, staged in enumerate(own)}
            kept = _judge(own, dropped, taken, source.views.chosen()[view].limit.get(split), workspace)
            in_ci += kept if view == "ci" else []


def _judge(
    parts: list[Staged], drops: Drops, taken: Hashes, limit: int | None, workspace: Workspace
) -> list[Hashes]:
    """Of the rows neither `taken` nor dropped, keep the `limit` of lowest rank. Returns their targets' hashes."""
    folder = workspace.staged(parts[0].part.source, parts[0].view)
    verdicts, ranks = [], []
    for number, staged in enumerate(parts):
        keys = load_array(folder, staged.part, KEYS)
        own = np.where(np.isin(keys["head"], list(drops[number])), DROPPED, KEEP).astype(np.uint8)
        if len(taken):
            own[taken.take(np.searchsorted(taken, keys["target"]), mode="clip") == keys["target"]] = (
                USED_BY_CI
            )
        verdicts.append(own)
        ranks.append(_NONE if limit is None else keys["rank"][own == KEEP])
    free = np.concatenate(ranks)
    first_out = np.partition(free, limit)[limit] if limit is not None and len(free) > limit else None
    kept = []
    for number, (staged, own) in enumerate(zip(parts, verdicts, strict=True)):
        keys = load_array(folder, staged.part, KEYS)
        if first_out is not None:
            own[(own == KEEP) & (keys["rank"] >= first_out)] = OVER_LIMIT
        save_array(workspace.judged(staged.table), staged.part, VERDICTS, own)
        reasons = [tuple(drops[number][head]) for head in keys["head"][own == DROPPED].tolist()]
        write_bytes(part_file(workspace.judged(staged.table), staged.part, DROPS), orjson.dumps(reasons))
        kept.append(keys["target"][own == KEEP])
    return kept
