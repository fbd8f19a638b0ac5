"""Printing a score report."""

from collections.abc import Sequence

import typer

from redraft.scoring import Report
from redraft.scoring.counts import Counts


def print_report(report: Report, with_types: bool = False, title: str | None = None) -> None:
    beta = report.settings.get("beta")
    figure = "GLEU" if beta is None else f"F{beta:g}"
    columns = [] if beta is None else ["TP", "FP", "FN", "P", "R"]
    digits = 6 if beta is None else 4
    if with_types and beta:
        for system in report.systems:
            rows = [
                [kind, *_figures(counts), f"{counts.f(beta):.4f}"] for kind, counts in system.types.items()
            ]
            print_table([system.name, *columns, figure], rows)
    named = [*((system.name, system) for system in report.systems), ("unchanged source", report.source)]
    print_table(
        [title or report.metric, *columns, figure, "95% interval"],
        [[name, *_figures(s.counts), f"{s.score:.{digits}f}", _interval(s.interval)] for name, s in named],
    )
    print_table(
        [f"against {report.systems[0].name}", "difference", "95% interval", "bootstrap p", "t-test p"],
        [
            [system.name, f"{d.score:+.4f}", _interval(d.interval), _p(d.bootstrap_p), _p(d.t_test_p)]
            for system in report.systems
            if (d := system.difference)
        ],
    )


def print_settings(report: Report) -> None:
    shown = {**report.settings, "references": len(report.settings["references"]), **report.versions}
    typer.echo(" ".join(f"{key}={value}" for key, value in shown.items()))


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """Plain columns that are never folded or cut, so that no terminal's width loses a digit."""
    if not rows:
        return
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for row in (header, *rows):
        cells = [
            row[0].ljust(widths[0]),
            *(cell.rjust(n) for cell, n in zip(row[1:], widths[1:], strict=True)),
        ]
        typer.secho("  ".join(cells), bold=row is header)
    typer.echo()


def _figures(counts: Counts | None) -> list[str]:
    return [*map(str, counts), f"{counts.precision:.4f}", f"{counts.recall:.4f}"] if counts else []


def _interval(interval: tuple[float, float] | None) -> str:
    return f"{interval[0]:.4f} to {interval[1]:.4f}" if interval else "-"


def _p(value: float | None) -> str:
    return "-" if value is None else f"{value:.3g}"
