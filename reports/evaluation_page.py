"""The page about models on one table."""

from collections.abc import Iterator
from typing import Any

from redraft.corpora.alignment import align
from redraft.corpora.places import Location, locate
from redraft.reports.curves import read_curves
from redraft.reports.pages import write_page
from redraft.training.evaluation import Evaluation

_SENTENCES = 1500  # on a page


def write_evaluation_page(evaluation: Evaluation, out: str | Location) -> Location:
    """Write one self-contained page."""
    differing = list(_differing(evaluation))
    shown = min(len(differing), _SENTENCES)
    typed = [report for report in evaluation.reports if any(system.types for system in report.systems)]
    return write_page(
        "evaluation.html",
        out,
        evaluation=evaluation,
        language=evaluation.test.table.language,
        typed=[(x, _kinds(x.systems)) for x in typed if x.settings["by"] == evaluation.test.levels[0]],
        curves={name: list(read_curves(locate(folder))) for name, folder in evaluation.folders.items()},
        differing=len(differing),
        sentences=[_compare(*differing[i * len(differing) // shown]) for i in range(shown)],
        versions=evaluation.versions,
    )


def _kinds(systems: list[Any]) -> list[str]:
    """The error types, the references' commonest first."""
    errors = {
        kind: counts.tp + counts.fn for system in systems[::-1] for kind, counts in system.types.items()
    }
    return sorted(errors, key=lambda kind: (-errors[kind], kind))


def _differing(evaluation: Evaluation) -> Iterator[tuple[str, list[str], dict[str, str]]]:
    """Where the systems disagree; or where a single one gives no reference."""
    for source, references, outputs in evaluation.test.sentences(evaluation.outputs):
        texts = set(outputs.values())
        if len(texts) > 1 if len(outputs) > 1 else texts.isdisjoint(references):
            yield source, references, outputs


def _compare(source: str, references: list[str], outputs: dict[str, str]) -> dict[str, Any]:
    return {
        "source": source,
        "references": [align(source, text) for text in dict.fromkeys(references)],
        "systems": [(name, align(source, text), text in references) for name, text in outputs.items()],
    }
