"""Finding the training texts that repeat one another, or that stand in a held-out split."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from redraft.corpora.corpus import parse_parquet
from redraft.corpora.fingerprints import FINGERPRINT, Fingerprints, earlier_matches
from redraft.pipelines.keys import OWNERS, PRINTS, load_array
from redraft.pipelines.recipe import Cleaning
from redraft.pipelines.shards import STAGED, read_part
from redraft.pipelines.workspace import Staged, Workspace


class Drop(NamedTuple):
    reason: str
    detail: str


Drops = dict[int, dict[int, Drop]]  # by a part's number, and then by the head row of a document or paragraph


@dataclass(frozen=True)
class _Prints:
    """Several parts' fingerprints, end to end."""

    prints: Fingerprints
    heads: NDArray[np.int32]
    ends: NDArray[np.int64]  # of each part

    def owners(self, numbers: NDArray[np.integer]) -> Iterator[tuple[int, int]]:
        """The part and the head row of each."""
        return zip(
            np.searchsorted(self.ends, numbers, "right").tolist(), self.heads[numbers].tolist(), strict=True
        )


def find_drops(
    table: Sequence[Staged], held_out: Sequence[Staged], cleaning: Cleaning, workspace: Workspace
) -> Drops:
    """What the training parts of one table lose. A leak counts before a duplicate, of which the first stays."""
    drops: Drops = defaultdict(dict)
    if cleaning.leaks and held_out:
        for number, head, drop in _matches(held_out, table, "leak", cleaning.similarity, workspace):
            drops[number].setdefault(head, drop)
    if cleaning.duplicates:
        for number, head, drop in _matches([], table, "duplicate", cleaning.similarity, workspace):
            drops[number].setdefault(head, drop)
    return drops


def _matches(
    others: Sequence[Staged], table: Sequence[Staged], kind: str, threshold: float, workspace: Workspace
) -> Iterator[tuple[int, int, Drop]]:
    """The table's matches among `others`, on any of their texts; or without others among itself, on whole ones."""
    parts = [*others, *table]
    found = _load(parts, workspace, whole_only=not others)
    first = int(found.ends[len(others) - 1]) if others else 0
    partners, similarity = earlier_matches(found.prints, threshold, first if others else None)
    matched = first + np.flatnonzero(partners[first:] >= 0)
    matched = matched[np.argsort(partners[matched], kind="stable")]  # so that each part's ids are read once
    ids, of_part, table_of_part = [], -1, ""
    for (number, head), (other, row), share in zip(
        found.owners(matched), found.owners(partners[matched]), similarity[matched].tolist(), strict=True
    ):
        if other != of_part:
            of_part, (view, receipt), table_of_part = other, parts[other], parts[other].table
            ids = parse_parquet(
                read_part(workspace.staged(receipt.part.source, view), receipt.part, STAGED), ["id"]
            )["id"]
        match = f"{ids[row].as_py()} of {table_of_part}"
        drop = (
            Drop(kind, f"matches {match}")
            if share == 1
            else Drop(f"near {kind}", f"about {share:.0%} like {match}")
        )
        yield number - len(others), head, drop


def _load(parts: Sequence[Staged], workspace: Workspace, whole_only: bool) -> _Prints:
    folders = [workspace.staged(staged.part.source, staged.view) for staged in parts]
    heads = [load_array(folder, staged.part, OWNERS) for folder, staged in zip(folders, parts, strict=True)]
    wanted = [np.diff(own, prepend=-1) > 0 if whole_only else np.ones(len(own), bool) for own in heads]
    ends = np.cumsum([mask.sum() for mask in wanted])
    prints = np.empty(ends[-1], FINGERPRINT)
    for folder, staged, mask, end in zip(folders, parts, wanted, ends, strict=True):
        prints[end - mask.sum() : end] = load_array(folder, staged.part, PRINTS)[mask]
    return _Prints(prints, np.concatenate([own[mask] for own, mask in zip(heads, wanted, strict=True)]), ends)
