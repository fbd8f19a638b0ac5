"""An experiment: several systems trained on one corpus, and compared on some of its tables."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, PositiveInt, StringConstraints, TypeAdapter, model_validator

from redraft.corpora.atomic import write_bytes
from redraft.corpora.corpus import Corpus
from redraft.corpora.edits import Edit
from redraft.corpora.errors import RedraftError, unknown
from redraft.corpora.languages import LANGUAGES
from redraft.corpora.languages.lexicon import Lexicon
from redraft.corpora.places import Location, locate
from redraft.corpora.progress import Progress, unwatched
from redraft.corpora.settings import Settings, find_recipe, load_settings
from redraft.scoring.tables import TableTest
from redraft.training.correcting.corrector import ContextUse
from redraft.training.evaluation import Evaluation, check_choices, evaluate, memo_name
from redraft.training.events import Stepped, Tuned
from redraft.training.logs import read_events
from redraft.training.machine import Machine
from redraft.training.model_folder import Model
from redraft.training.recipe import load_recipe
from redraft.training.run_folder import OtherRun
from redraft.training.trainer import train
from redraft.training.tuning import Judge, search

BUNDLED = Path(__file__).with_name("experiments")
OUTPUTS = ".outputs"  # what each model made of each test, so that a rerun only scores it
_TUNING_ROWS = 400

Name = Annotated[str, StringConstraints(pattern=r"^\w[\w.+-]*$", max_length=64)]  # it becomes a folder's


class System(Settings):
    recipe: str
    set: dict[str, Any] = Field(default_factory=dict)  # its values, by dotted key
    start_from: Name | None = None  # an earlier system
    compare: bool = True  # false for one that others only start from


class Test(Settings):
    table: str
    split: str = "test"
    systems: list[Name] | None = None  # the first is the one that the others are compared with
    metrics: list[str] | None = None
    contexts: list[ContextUse] = Field(default_factory=lambda: list[ContextUse](["given"]))
    beam: PositiveInt = 1
    rows: PositiveInt | None = None
    tune_on: str | None = None  # a split on which each system's decoding is tuned for the first metric
    always_insert: str | None = None  # a connective, for a baseline that puts it wherever one could go


class Experiment(Settings):
    set: dict[str, Any] = Field(default_factory=dict)  # for every system's recipe, before its own
    systems: dict[Name, System] = Field(min_length=1)
    tests: dict[Name, Test] = Field(min_length=1)

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        names = list(self.systems)
        for i, (name, system) in enumerate(self.systems.items()):
            if system.start_from and system.start_from not in names[:i]:
                raise ValueError(
                    f"systems.{name}.start_from: {unknown('earlier system', system.start_from, names[:i])}"
                )
        for name, test in self.tests.items():
            if not (test.systems or any(system.compare for system in self.systems.values())):
                raise ValueError(f"tests.{name}: no system is left to compare.")
            if test.tune_on in ("test", test.split):
                raise ValueError(f"tests.{name}.tune_on: tuning on {test.tune_on} would inflate the score.")
            if strangers := [system for system in test.systems or () if system not in names]:
                raise ValueError(f"tests.{name}.systems: {unknown('system', strangers[0], names)}")
        return self


@dataclass(frozen=True)
class Results:
    seconds: dict[str, float]  # in each system's own training steps
    tests: dict[str, Evaluation]

    def to_dict(self) -> dict[str, Any]:
        return {
            "training_seconds": self.seconds,
            "tests": {name: found.to_dict() for name, found in self.tests.items()},
        }


def run_experiment(
    experiment: str | Path,
    corpus: str | Location | Corpus,
    out: str | Location,
    overrides: Mapping[str, Any] | None = None,
    *,
    fit: Callable[[str, Corpus, Location, dict[str, Any]], object] = train,
    progress: Progress = unwatched,
) -> Results:
    """Train each system into `out/<name>`, then run each test. The same call resumes it, or only scores it again.

    `experiment` is a YAML file or a bundled name. `fit` stands in for `train`, for a caller that shows progress.
    """
    opened, folder = Corpus.open(corpus), locate(out).absolute()
    path = find_recipe(experiment, BUNDLED)
    plan = load_settings(Experiment, path, overrides, BUNDLED)
    jobs = dict(_jobs(plan, path, folder))
    for name, (recipe, values) in jobs.items():  # a mistake in the last one must not show hours later
        try:
            load_recipe(recipe, opened, values)
        except RedraftError as error:
            raise RedraftError(f"{path}: systems.{name}: {error}") from error
    for test in plan.tests.values():
        for split in filter(None, [test.tune_on, test.split]):
            usual = TableTest(opened, test.table, split, rows=1).metrics
        check_choices(test.metrics or usual, test.contexts)

    for name, (recipe, values) in jobs.items():
        try:
            fit(recipe, opened, folder / name, values)
        except OtherRun as error:
            raise RedraftError(f"{error.found} Delete that folder to train the system afresh.") from error
    compared = [name for name, system in plan.systems.items() if system.compare]
    tests = {}
    for name, test in plan.tests.items():
        language, word = opened.table(test.table).language, test.always_insert
        models = {system: str(folder / system) for system in test.systems or compared}
        tuned = {
            x: _tuned(model, opened, test, folder / OUTPUTS) for x, model in models.items() if test.tune_on
        }
        tests[name] = evaluate(
            models,
            opened,
            test.table,
            test.split,
            metrics=test.metrics,
            contexts=test.contexts,
            beam=test.beam,
            keep_bias={x: found.keep_bias for x, found in tuned.items()} or None,
            min_confidence={x: found.min_confidence for x, found in tuned.items()} or None,
            rows=test.rows,
            baselines={f"always {word}": partial(_insert, word, language, Lexicon.bundled(language))}
            if word
            else None,
            remember_in=folder / OUTPUTS,
            progress=lambda system, done, total, name=name: progress(f"{name}: {system}", done, total),  # type: ignore[misc]
        )
    return Results(
        {name: sum(step.seconds for step in read_events(folder / name, Stepped)) for name in jobs}, tests
    )


def _jobs(
    plan: Experiment, path: Location, folder: Location
) -> Iterator[tuple[str, tuple[str, dict[str, Any]]]]:
    for name, system in plan.systems.items():
        beside = path.parent / system.recipe
        start = {"start_from": str(folder / system.start_from)} if system.start_from else {}
        yield name, (str(beside) if beside.is_file() else system.recipe, plan.set | system.set | start)


def _tuned(model: str, corpus: Corpus, test: Test, memos: Location) -> Tuned:
    split, metric = str(test.tune_on), test.metrics[0] if test.metrics else None
    memo = memos / memo_name(model, corpus.fingerprint, test.table, split, metric, _TUNING_ROWS)
    if not memo.exists():
        judge = Judge(corpus, [test.table], split, _TUNING_ROWS, metric)
        tuned = search(partial(judge.scores, Model.load(model), Machine.choose()))
        write_bytes(memo, TypeAdapter(Tuned).dump_json(tuned))
    return TypeAdapter(Tuned).validate_json(memo.read_bytes())


def _insert(word: str, language: str, lexicon: Lexicon, text: str) -> list[Edit]:
    taken = {connective.start for connective in LANGUAGES[language].connectives(text, lexicon)}
    return [
        Edit(start, start, word) for start, _ in LANGUAGES[language].sentences(text)[1:] if start not in taken
    ]
