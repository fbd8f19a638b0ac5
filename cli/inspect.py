"""`redraft inspect`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from redraft.cli.options import Html
from redraft.corpora.errors import RedraftError

if TYPE_CHECKING:
    from redraft.corpora.corpus import Corpus


def inspect(
    corpus: Annotated[Path, typer.Argument(help="A folder that `redraft build` wrote.")],
    html: Html = None,
    table: Annotated[str | None, typer.Option(help="Show rows of this table alone.")] = None,
    split: Annotated[str | None, typer.Option(help="Of the rows.", show_default="each table's first")] = None,
    rows: Annotated[int, typer.Option(min=0, help="How many to show of each table.")] = 2,
    verify: Annotated[bool, typer.Option("--verify", help="Check the shards against the manifest.")] = False,
) -> None:
    """Show where a corpus's rows went, and some of them."""
    from redraft import reports
    from redraft.cli.counts import print_counts
    from redraft.corpora.corpus import Corpus

    opened = Corpus.open(corpus)
    if verify and (faults := opened.verify()):
        raise RedraftError("\n".join([f"{opened.path} differs from its manifest:", *faults]))
    page = html and reports.write_corpus_page(opened, html)  # first, as `| head` would end the command early
    tables = [table] if table else list(opened.manifest.tables)
    for name in [name for name in tables if split in opened.table(name).splits] or tables:
        _print_rows(opened, name, split or next(iter(opened.table(name).splits)), 0 if verify else rows)
    print_counts(opened)
    if verify:
        typer.echo(f"All {len(opened.manifest.shards()):,} shards match the manifest.")
    if page:
        typer.echo(f"The report is in {page}.")


def _print_rows(corpus: "Corpus", table: str, split: str, count: int) -> None:
    from redraft.cli.diff import format_diff, printable
    from redraft.corpora.edits import edits_of
    from redraft.reports.samples import sample_rows

    for row in sample_rows(corpus, table, split, count):
        typer.secho(
            printable(f"{corpus.table(table).label(table)}  {row['id']}  {' '.join(row['switches'])}"),
            bold=True,
        )
        for sentence in row["context"]:
            typer.secho(f"  context: {printable(sentence)}", dim=True)
        diff = format_diff(row["source"], edits_of(row))
        typer.echo("  " + diff.replace("\r", "").replace("\n", "\n  ") + "\n")
