"""A whole run: get a vocabulary, fit each stage in turn, save the model."""

import shutil
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import torch
from torch.utils._triton import has_triton

from redraft.corpora.corpus import Corpus
from redraft.corpora.errors import RedraftError
from redraft.corpora.places import Location, locate, sha256
from redraft.training.checkpoint import Checkpoints, Progress
from redraft.training.data.framing import Framing
from redraft.training.data.token_cache import TokenCache
from redraft.training.events import Preparing, Report, Validated
from redraft.training.fitting import Fitting
from redraft.training.logs import Logs, read_events
from redraft.training.machine import Machine
from redraft.training.mirror import mirrored, working_folder
from redraft.training.model.transformer import Transformer
from redraft.training.model_folder import (
    CHECKPOINT,
    CONFIG,
    IN_RUN,
    VOCABULARY,
    WEIGHTS,
    Model,
    ModelConfig,
    TrainedOn,
    describe,
    find_model,
    read_config,
)
from redraft.training.recipe import Recipe, load_recipe
from redraft.training.run_folder import CACHE, claim, is_finished, remove_model
from redraft.training.stage import Stage
from redraft.training.vocabulary import Vocabulary, sample_targets
from redraft.training.warm_start import WarmStart

if TYPE_CHECKING:
    from redraft.training.tuning import Judge

_WORTH_COMPILING = 5000  # steps on a GPU


@dataclass(frozen=True)
class Run:
    """A finished run."""

    path: Location
    model: Model
    validations: list[Validated]


def train(
    recipe: str | Path,
    corpus: str | Location | Corpus,
    out: str | Location,
    overrides: Mapping[str, Any] | None = None,
    *,
    overwrite: bool = False,
    report: Report | None = None,
) -> Run:
    """Train the model of `recipe`, a YAML file or a bundled recipe's name, into the folder `out`.

    The same call resumes an interrupted run, and returns a finished one. `overrides` replaces recipe values
    by dotted key. `report` is called with each event as it is logged.
    """
    corpus = Corpus.open(corpus)
    settings, out = load_recipe(recipe, corpus, overrides), locate(out)
    if settings.start_from and f"{settings.start_from}/".startswith(f"{str(out.resolve()).rstrip('/')}/"):
        raise RedraftError(
            f"start_from: {settings.start_from} lies in the run's own folder. Give --out another one."
        )
    machine, folder = Machine.choose(settings.runtime.device, settings.precision), working_folder(out)
    identity = settings.model_dump(exclude={"runtime"}) | {
        "corpus": corpus.fingerprint,
        "processes": machine.processes,
    }
    if settings.start_from:
        with suppress(RedraftError, OSError):  # the Hub's models, and a checkpoint, have none to compare
            identity["starting weights"] = sha256(find_model(locate(settings.start_from)) / WEIGHTS)
    with machine.running(), ExitStack() as leading:
        checkpoints, logs = Checkpoints(folder / CHECKPOINT), Logs()
        if machine.leads:
            upload = leading.enter_context(mirrored(out))
            leading.enter_context(claim(folder, out, identity, overwrite))
            upload()
            checkpoints = replace(checkpoints, on_save=upload)
            logs = Logs(folder, report, settings.runtime.tensorboard)
        machine.wait()
        if not is_finished(folder):
            _fit(settings, corpus, folder, machine, logs, checkpoints)
        machine.wait()
        run = Run(out, Model.load(folder), read_events(folder, Validated))
        machine.wait()  # before the first process clears a working copy
        return run


def _fit(
    recipe: Recipe, corpus: Corpus, folder: Path, machine: Machine, logs: Logs, checkpoints: Checkpoints
) -> None:
    progress, weights, optimiser_state = checkpoints.load() if checkpoints.exists() else (Progress(), {}, {})
    with logs.from_size(progress.log_size):
        warm = None
        if recipe.start_from and not weights:
            logs.emit(Preparing(f"opening {recipe.start_from}"))
            warm = WarmStart.open(recipe.start_from)
        with machine.leader_first():  # it writes the vocabulary and the token cache, and the others read them
            if machine.leads and not weights:
                _describe_model(recipe, corpus, warm, checkpoints.folder, logs)
            config = read_config(checkpoints.folder / CONFIG)
            vocabulary = Vocabulary.load(checkpoints.folder / VOCABULARY, config.tokens)
            logs.emit(Preparing("tokenising the shards"))
            cache, framing = TokenCache(folder / CACHE, corpus, vocabulary), Framing(vocabulary, config.model)
            stages = [
                Stage(name, x, cache, framing, recipe.seed, machine.processes)
                for name, x in recipe.stages.items()
            ]

        torch.manual_seed(recipe.seed)
        network = Transformer(config.model, len(vocabulary), vocabulary.outputs)
        if weights:
            network.load_state_dict(weights)
            weights.clear()
        elif warm:
            progress.context_started = warm.load_into(network)
        model = Model(config, vocabulary, network.to(machine.device))
        _compile(network, recipe, stages, machine)

        seconds = 60 * recipe.runtime.checkpoint_minutes
        for stage in stages[progress.stage :]:
            if stage.reads_context and not progress.context_started:
                network.start_context()
                progress.context_started = True
            metric = stage.settings.validation.metric
            measure = (
                None if metric == "loss" else partial(_measure, _judge(stage, corpus, metric), model, machine)
            )
            fitting = Fitting(stage, network, machine, checkpoints, logs, progress, seconds, measure)
            progress, optimiser_state = fitting.run(optimiser_state), {}

        if machine.leads:
            config = config.deciding(*_tune(recipe, stages[-1], corpus, model, machine, logs))
            remove_model(folder)  # of which a kill may have left a part
            replace(model, config=config).save(folder / IN_RUN)
            shutil.rmtree(checkpoints.folder)


def _tune(
    recipe: Recipe, last: Stage, corpus: Corpus, model: Model, machine: Machine, logs: Logs
) -> tuple[float, float]:
    """The keep bias and the least confidence."""
    given = recipe.min_confidence
    if recipe.keep_bias != "tuned":
        return recipe.keep_bias, given or 0.0
    if not last.scorable or last.settings.validation.split == "test":
        return 0.0, given or 0.0
    from redraft.training.tuning import CONFIDENCES, search

    logs.emit(Preparing("tuning the decoding"))
    judge, confidences = _judge(last, corpus, None), CONFIDENCES if given is None else [given]
    logs.emit(tuned := search(lambda bias: judge.scores(model, machine, bias, confidences)))
    return tuned.keep_bias, tuned.min_confidence


def _describe_model(recipe: Recipe, corpus: Corpus, warm: WarmStart | None, folder: Path, logs: Logs) -> None:
    if warm:
        vocabulary = warm.vocabulary
    else:
        logs.emit(Preparing("learning the vocabulary"))
        vocabulary = Vocabulary.learn(
            sample_targets(corpus, recipe.tables, recipe.vocabulary), recipe.vocabulary
        )
    vocabulary = vocabulary.with_switches(corpus.manifest.switches)
    tables = {
        name: TrainedOn(view=table.view, tasks=table.tasks) for name, table in corpus.manifest.tables.items()
    }
    config = ModelConfig(
        language=str(recipe.language),
        model=warm.fit(recipe.model) if warm else recipe.model,
        tokens=vocabulary.special,
        trained_on=[{name: tables[name] for name in stage.tables} for stage in recipe.stages.values()],
        corpus_fingerprint=corpus.fingerprint,
        recipe=recipe.model_dump(exclude={"language", "model", "runtime"}),
    )
    describe(folder, config, vocabulary)


def _judge(stage: Stage, corpus: Corpus, metric: str | None) -> "Judge":
    """Scoring's libraries are imported only for a run that asks."""
    from redraft.training.tuning import Judge

    validation = stage.settings.validation
    return Judge(corpus, stage.scorable, validation.split, validation.rows, metric, stage.reads_context)


def _measure(judge: "Judge", model: Model, machine: Machine) -> float:
    return judge.scores(model, machine, 0.0, [0.0])[0.0]


def _compile(network: Transformer, recipe: Recipe, stages: list[Stage], machine: Machine) -> None:
    """Layer by layer, so that one compilation serves them all. It takes a minute, which a short run never wins back."""
    is_long = sum(stage.steps or _WORTH_COMPILING for stage in stages) >= _WORTH_COMPILING
    if recipe.runtime.compile is True or (
        recipe.runtime.compile == "auto" and machine.device.type == "cuda" and is_long and has_triton()
    ):
        network.compile_layers()
