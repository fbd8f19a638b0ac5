"""`evaluate`: correct a table with one or more models, and score them side by side."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel

from redraft import corpora, scoring
from redraft.corpora.atomic import write_bytes
from redraft.corpora.corpus import Corpus
from redraft.corpora.digests import code_hash, digest
from redraft.corpora.edits import Edit, apply_edits
from redraft.corpora.errors import RedraftError, unknown
from redraft.corpora.places import Location, locate, sha256
from redraft.corpora.progress import Progress, unwatched
from redraft.scoring import Report
from redraft.scoring.annotator import require_model
from redraft.scoring.export import one_line
from redraft.scoring.metrics import METRICS
from redraft.scoring.tables import TableTest
from redraft.training.correcting.corrector import ContextUse, Corrector
from redraft.training.machine import Device, Precision
from redraft.training.model_folder import FILES, Model, find_model

Folder = str | Path


@dataclass(frozen=True)
class Evaluation:
    table: str
    split: str
    corpus_fingerprint: str
    reports: list[Report]  # one for each metric and level; `settings["by"]` is the level
    systems: dict[str, dict[str, Any]]  # how each decoded, and how many passages were flagged, by reason
    folders: Mapping[str, Folder] = field(repr=False)  # of the models
    test: TableTest = field(repr=False)
    # Each system's edits of each of the test's texts.
    outputs: dict[str, list[list[Edit]]] = field(repr=False)

    @property
    def versions(self) -> dict[str, str]:
        return {tool: version for report in self.reports for tool, version in report.versions.items()}

    def to_dict(self) -> dict[str, Any]:
        about = {"table": self.table, "split": self.split, "corpus_fingerprint": self.corpus_fingerprint}
        return about | {
            "synthetic": self.test.table.synthetic,
            "reports": [report.to_dict() for report in self.reports],
            "systems": self.systems,
        }

    def write_outputs(self, folder: str | Location) -> None:
        """A file for each system, numbered in order, with a corrected text a line, as `score` reads them."""
        for number, (name, output) in enumerate(self.outputs.items(), 1):
            lines = (
                f"{one_line(apply_edits(*pair))}\n" for pair in zip(self.test.texts, output, strict=True)
            )
            words = "-".join(re.findall(r"[\w+]+", name))[-100:]
            write_bytes(locate(folder) / f"{number}-{words}.txt", "".join(lines).encode())


def corrector_for(test: TableTest, model: Model, tasks: Sequence[str] | None, **options: Any) -> Corrector:
    """A model with switches is asked for the table's own tasks, as in table 4 of the revision paper."""
    if model.config.language != test.table.language:
        raise RedraftError(
            f"{test.name} is in {test.table.language}, but the model is for {model.config.language}."
        )
    return Corrector(
        model, test.table.tasks if tasks is None and model.config.model.switches else tasks, **options
    )


def check_choices(metrics: Sequence[str], contexts: Sequence[str]) -> None:
    """Before the decoding, not after it."""
    for kind, names, known in ("metric", metrics, list(METRICS)), ("context", contexts, get_args(ContextUse)):
        if strangers := [name for name in names if name not in known]:
            raise RedraftError(unknown(kind, strangers[0], known))
    if "errant" in metrics:
        require_model()


def evaluate(
    models: Folder | Sequence[Folder] | Mapping[str, Folder],
    corpus: Folder | Corpus,
    table: str,
    split: str,
    *,
    metrics: Sequence[str] | None = None,
    contexts: Sequence[ContextUse] = ("given",),
    tasks: Sequence[str] | None = None,
    beam: int = 1,
    keep_bias: float | Mapping[str, float] | None = None,
    min_confidence: float | Mapping[str, float] | None = None,
    rows: int | None = None,
    precision: Precision = "auto",
    device: Device = "auto",
    workers: int | None = None,
    baselines: Mapping[str, Callable[[str], list[Edit]]] | None = None,
    remember_in: Location | None = None,
    progress: Progress = unwatched,
) -> Evaluation:
    """Each model with each use of context is one system, and each system is compared with the first.

    `keep_bias` and `min_confidence` may be given by model. `baselines` are rules that give a text's edits.
    Outputs are kept in the folder `remember_in`, for later calls.
    """
    corpus = Corpus.open(corpus)
    if not isinstance(models, Mapping):
        models = {
            str(locate(folder)): folder for folder in ([models] if isinstance(models, str | Path) else models)
        }
    test = TableTest(corpus, table, split, rows)
    metrics = metrics or test.metrics
    check_choices(metrics, contexts)
    loaded = {name: Model.load(folder) for name, folder in models.items()}

    outputs: dict[str, list[list[Edit]]] = {}
    systems: dict[str, dict[str, Any]] = {}
    for name, model in loaded.items():
        bias, least = (x[name] if isinstance(x, Mapping) else x for x in (keep_bias, min_confidence))
        corrector = corrector_for(
            test,
            model,
            tasks,
            beam=beam,
            keep_bias=bias,
            min_confidence=least,
            precision=precision,
            device=device,
        )
        uses: Sequence[ContextUse] = contexts if model.config.model.sentences_read else ["none"]
        for use in dict.fromkeys(uses):
            system = (
                name
                if use == "given" or not model.config.model.sentences_read
                else f"{name} (context: {use})"
            )
            how: dict[str, Any] = {
                "tasks": corrector.tasks,
                "context": use,
                "beam": beam,
                "keep_bias": corrector.keep_bias,
                "min_confidence": corrector.min_confidence,
            }
            how["precision"] = corrector.decoder.engine.machine.choice[0]
            memo = remember_in and remember_in / memo_name(models[name], test.texts, how)
            if memo and memo.exists():
                found = _Output.model_validate_json(memo.read_bytes())
            else:
                found = _correct(corrector, test.texts, use, partial(progress, system))
                if memo:
                    write_bytes(memo, found.model_dump_json().encode())
            outputs[system], systems[system] = found.edits, how | {"flagged": found.flagged}
    for name, rule in (baselines or {}).items():
        outputs[name], systems[name] = list(map(rule, test.texts)), {}
    reports = [test.score(metric, level, outputs, workers) for metric in metrics for level in test.levels]
    return Evaluation(table, split, corpus.fingerprint, reports, systems, models, test, outputs)


class _Output(BaseModel):
    edits: list[list[Edit]]
    flagged: dict[str, int]


def _correct(
    corrector: Corrector, texts: list[str], use: ContextUse, progress: Callable[[int, int], None]
) -> _Output:
    edits, flags = [], Counter[str]()
    progress(0, len(texts))
    for correction in corrector.correct_all(texts, use):
        edits.append(correction.edits)
        flags.update(flag.reason for flag in correction.flags)
        progress(len(edits), len(texts))
    return _Output(edits=edits, flagged=flags)


def memo_name(model: Folder, *work: object) -> str:
    """A file name for all that a model's output depends on."""
    hashes = [sha256(find_model(locate(model)) / name) for name in FILES]
    return f"{digest(code_hash(corpora.__file__, scoring.__file__, __file__), hashes, work)}.json"
