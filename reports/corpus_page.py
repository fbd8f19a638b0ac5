"""The page about a corpus."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import orjson

from redraft.corpora.corpus import Corpus
from redraft.corpora.edits import edits_of
from redraft.corpora.places import Location, at_once
from redraft.reports import statistics
from redraft.reports.pages import write_page
from redraft.reports.samples import sample_rows

_EXAMPLES = 2400  # on a page, shared among the tables' splits


def write_corpus_page(corpus: str | Location | Corpus, out: str | Location) -> Location:
    """Write one self-contained page. Its figures are of all rows, and its examples a sample."""
    opened = Corpus.open(corpus)
    tables = opened.manifest.tables
    rejects = statistics.describe_rejects(opened)
    return write_page(
        "corpus.html",
        out,
        name=opened.path.absolute().name,
        fingerprint=opened.fingerprint,
        manifest=opened.manifest,
        statistics=dict(
            zip(tables, at_once(lambda name: statistics.describe(opened, name), tables), strict=True)
        ),
        length_bins=_labels(statistics.LENGTHS),
        edit_bins=_labels(statistics.EDITS),
        leaks=rejects.leaks,
        leaking=sorted({key[:2] for key in rejects.leaks}),
        rejects={key: [x | {"text": _text(x)} for x in shown] for key, shown in rejects.examples.items()},
        examples=list(_examples(opened)),
    )


def _labels(bins: Sequence[int]) -> list[tuple[str, str]]:
    """Each bin's short name and its full one."""
    named = [(str(low), f"{low}–{high - 1}" if high > low + 1 else str(low)) for low, high in pairwise(bins)]
    return [*named, (f"{bins[-1]}+", f"{bins[-1]}+")]


def _text(reject: dict[str, Any]) -> str:
    is_row = reject["reason"].endswith(("leak", "duplicate"))
    return str(orjson.loads(reject["content"])["source"] if is_row else reject["content"])


def _examples(corpus: Corpus) -> Iterator[dict[str, Any]]:
    splits = [(name, split) for name, table in corpus.manifest.tables.items() for split in table.splits]
    for name, split in splits:
        for row in sample_rows(corpus, name, split, min(200, max(20, _EXAMPLES // len(splits)))):
            yield row | {"table": name, "split": split, "edits": edits_of(row)}
