"""The table of where a corpus's rows went."""

from rich import box
from rich.console import Console
from rich.table import Column, Table

from redraft.corpora.corpus import Corpus
from redraft.corpora.manifest import Counts


def print_counts(corpus: Corpus) -> None:
    console = Console(markup=False, highlight=False)
    numbers = (
        Column(name, justify="right", no_wrap=True) for name in ("read", "kept", "skipped", "rejected")
    )
    rows = Table(Column("table", overflow="fold"), "split", *numbers, box=box.SIMPLE_HEAD)
    remarks = []
    for name, table in corpus.manifest.tables.items():
        for split, found in table.splits.items():
            rows.add_row(table.label(name), split, *(f"{number:,}" for number in found.counts.totals()))
            remarks += _reasons(f"{name} {split}", found.counts)
            remarks += [f"{name} {split}: {count:,} {note}" for note, count in found.notes.items()]
    for name, splits in corpus.manifest.sources.items():
        for split, source in splits.items():
            remarks += _reasons(f"{name} {split}, of {source.edits.read:,} edits", source.edits)
    remarks += [f"Licence of {name}: {licence}" for name, licence in corpus.manifest.licences.items()]
    if corpus.manifest.missing:
        remarks.append(f"Built without {', '.join(corpus.manifest.missing)}: optional, and given no `files`.")
    console.print(rows)
    for remark in remarks:
        console.print(remark, soft_wrap=True)
    rejects = f" Rejects are in {corpus.path / 'rejects'}." if corpus.manifest.rejects else ""
    console.print(f"The corpus is in {corpus.path}.{rejects}", soft_wrap=True)


def _reasons(subject: str, counts: Counts) -> list[str]:
    outcomes = {"skipped": counts.skipped, "rejected": counts.rejected}
    parts = [
        f"{n:,} {outcome} ({why})" for outcome, reasons in outcomes.items() for why, n in reasons.items()
    ]
    return [f"{subject}: {', '.join(parts)}"] if parts else []
