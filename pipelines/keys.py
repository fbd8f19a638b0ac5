"""The bytes that stand for rows in decisions about the whole corpus, so that no text is shuffled."""

import io
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from redraft.corpora.atomic import write_bytes
from redraft.corpora.edits import apply_edits
from redraft.corpora.examples import Example
from redraft.corpora.fingerprints import LONG, fingerprint
from redraft.corpora.places import Location
from redraft.corpora.sampling import rank
from redraft.pipelines.batches import Batch, Part
from redraft.pipelines.shards import part_file, read_part

KEYS, PRINTS, OWNERS = ".keys.npy", ".prints.npy", ".owners.npy"
# A row's `head` is the first row of its document or paragraph. Those of one head are dropped together.
_KEY = np.dtype([("rank", np.uint64), ("target", np.uint64), ("head", np.int32)])


def save_keys(batch: Batch[Example], folder: Location, view: str, seed: int) -> Batch[Example]:
    """Rows of equal rank are kept or left together: a row's annotators, and in `document` its document.

    Each head owns some fingerprints. The first is of the text itself; the others only show leaks.
    """
    examples = batch.items
    keys = np.empty(len(examples), _KEY)
    keys["rank"] = [
        rank(seed, f"{e.document.id}:{0 if view == 'document' else e.position}") for e in examples
    ]
    keys["target"] = [rank(0, example.target) for example in examples]
    runs = groupby(range(len(examples)), lambda row: id(examples[row].document))
    heads = np.array([next(rows) for _, rows in runs], np.int32)
    keys["head"] = np.repeat(heads, np.diff(heads, append=len(examples)))
    texts = [
        list(dict.fromkeys(_texts(examples[head], batch.language, batch.synthetic)))
        for head in heads.tolist()
    ]
    save_array(folder, batch.part, KEYS, keys)
    save_array(
        folder, batch.part, PRINTS, fingerprint([text for own in texts for text in own], batch.language)
    )
    save_array(folder, batch.part, OWNERS, np.repeat(heads, [len(own) for own in texts]))
    return batch


def _texts(head: Example, language: str, synthetic: bool) -> Iterator[str]:
    """A document's source, which holds every context too, its targets, and the long paragraphs of each."""
    document = head.document
    if not document.annotations and not document.rows:
        yield from (head.target, head.source)
        return
    texts = document.text, *(apply_edits(document.text, edits) for edits in document.annotations.values())
    if synthetic:
        texts = texts[::-1]  # one text with two sets of errors is still one text
    elif len(document.text) <= LONG[language]:
        # Short pairs that differ only in a comma, a capital or their correction each teach something.
        yield f"{rank(0, repr(texts)):x}"
    for text in (*texts, *document.borrowed):
        yield text
        yield from (line for line in text.split("\n") if len(line) > LONG[language])


def save_array(folder: Location, part: Part, suffix: str, array: NDArray[Any]) -> None:
    np.save(content := io.BytesIO(), array, allow_pickle=False)
    write_bytes(part_file(folder, part, suffix), content.getvalue())


def load_array(folder: Location, part: Part, suffix: str) -> NDArray[Any]:
    array: NDArray[Any] = np.load(io.BytesIO(read_part(folder, part, suffix)), allow_pickle=False)
    return array
